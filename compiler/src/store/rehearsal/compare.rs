//! Two snapshots, compared value by value. A renamed table or column is known by its contents.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::snapshot::{Cell, Snapshot, Table};
use super::{Cause, Loss, Report, RowChanges};
use crate::text::abridged;

const MOST_EXAMPLES: usize = 3;

/// `touched` and `cascaded` are the tables that statements wrote, and that lost rows to a cascade.
pub fn compare(
    old: &Snapshot,
    new: &Snapshot,
    touched: &BTreeSet<String>,
    cascaded: &BTreeSet<String>,
) -> Report {
    let mut report = Report::default();
    let mut added: BTreeMap<&String, &Table> =
        new.tables.iter().filter(|(name, _)| !old.tables.contains_key(*name)).collect();
    for (name, table) in &old.tables {
        if table.rows.is_empty() && touched.contains(name) {
            report.empty.push(name.clone());
        }
        let has_its_columns =
            |other: &Table| table.columns.iter().all(|column| other.column(&column.name).is_some());
        let successor = new.tables.get(name).or_else(|| {
            let new_name = *added.iter().find(|(_, other)| has_its_columns(other))?.0;
            report.schema.push(format!("rename table {name} to {new_name}"));
            added.remove(new_name)
        });
        let Some(successor) = successor else {
            report.schema.push(format!("drop table {name}"));
            report.count(RowChanges {
                table: name.clone(),
                removed: table.rows.len(),
                ..RowChanges::default()
            });
            report.lose(
                name.clone(),
                Cause::DroppedTable,
                table.rows.iter().map(|row| label(table, row)),
            );
            continue;
        };
        let pairing = Pairing::new(name, table, successor);
        pairing.report_schema(&mut report);
        pairing.report_rows(
            if cascaded.contains(name) { Cause::Cascade } else { Cause::Deleted },
            &mut report,
        );
    }
    for (name, table) in added {
        report.schema.push(format!("add table {name}"));
        report.count(RowChanges {
            table: name.clone(),
            added: table.rows.len(),
            ..RowChanges::default()
        });
    }
    for name in old.others.keys().chain(new.others.keys()).collect::<BTreeSet<_>>() {
        let verb = match (old.others.get(name), new.others.get(name)) {
            (None, _) => "add",
            (_, None) => "drop",
            (before, after) if before != after => "change",
            _ => continue,
        };
        report.schema.push(format!("{verb} {name}"));
    }
    report
}

impl Report {
    fn count(&mut self, rows: RowChanges) {
        self.rows.extend((rows.added + rows.changed + rows.removed > 0).then_some(rows));
    }

    fn lose(&mut self, target: String, cause: Cause, mut values: impl Iterator<Item = String>) {
        let examples: Vec<String> = values.by_ref().take(MOST_EXAMPLES).collect();
        let count = examples.len() + values.count();
        self.losses.extend((count > 0).then_some(Loss {
            target,
            cause,
            count,
            examples,
            allowed: None,
        }));
    }
}

/// A row's key, or without one its first cell.
fn label(table: &Table, row: &[Cell]) -> String {
    let key = row.iter().zip(&table.columns).filter(|(_, column)| column.is_key);
    let key: Vec<String> = key.map(|(cell, _)| shown(cell)).collect();
    if key.is_empty() { shown(&row[0]) } else { key.join(", ") }
}

fn shown(cell: &Cell) -> String {
    cell.as_deref().map_or_else(|| "NULL".to_owned(), abridged)
}

/// One table before and after: where each old column and each old row has gone.
struct Pairing<'a> {
    name: &'a str,
    old: &'a Table,
    new: &'a Table,
    columns: Vec<Option<usize>>,
    rows: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn new(name: &'a str, old: &'a Table, new: &'a Table) -> Self {
        let columns = old.columns.iter().map(|column| new.column(&column.name)).collect();
        let mut pairing = Self { name, old, new, columns, rows: Vec::new() };
        pairing.rows = pairing.pair_rows();
        for at in 0..old.columns.len() {
            pairing.columns[at] = pairing.columns[at].or_else(|| pairing.renamed(at));
        }
        pairing
    }

    /// By the primary key. Without one, equal rows go together, and then the rest in order.
    fn pair_rows(&self) -> Vec<Option<usize>> {
        let kept = || self.columns.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let keys =
            || self.old.columns.iter().zip(&self.columns).filter(|(column, _)| column.is_key);
        let has_key = keys().count() > 0 && keys().all(|(_, new)| new.is_some());
        let (old_key, new_key): (Vec<usize>, Vec<usize>) =
            kept().filter(|&(old, _)| !has_key || self.old.columns[old].is_key).unzip();
        let key = |row: &'a [Cell], columns: &[usize]| {
            columns.iter().map(|&at| &row[at]).collect::<Vec<_>>()
        };

        let mut waiting = BTreeMap::<_, VecDeque<usize>>::new();
        for (index, row) in self.new.rows.iter().enumerate() {
            waiting.entry(key(row, &new_key)).or_default().push_back(index);
        }
        let mut rows: Vec<_> = self
            .old
            .rows
            .iter()
            .map(|row| waiting.get_mut(&key(row, &old_key))?.pop_front())
            .collect();
        if !has_key && self.old.rows.len() == self.new.rows.len() {
            let rest: BTreeSet<usize> = waiting.into_values().flatten().collect();
            rows.iter_mut()
                .filter(|row| row.is_none())
                .zip(rest)
                .for_each(|(row, new)| *row = Some(new));
        }
        rows
    }

    fn paired_rows(&self) -> impl Iterator<Item = (&'a Vec<Cell>, &'a Vec<Cell>)> {
        self.old
            .rows
            .iter()
            .zip(&self.rows)
            .filter_map(|(old, new)| Some((old, &self.new.rows[(*new)?])))
    }

    fn added_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.new.columns.len()).filter(|&at| !self.columns.contains(&Some(at)))
    }

    /// The new column that has every value of an old one. An empty one is known by its position.
    fn renamed(&self, old: usize) -> Option<usize> {
        let has_values = self.paired_rows().any(|(before, _)| before[old].is_some());
        self.added_columns().find(|&new| {
            (has_values || new == old)
                && self
                    .paired_rows()
                    .all(|(before, after)| before[old].is_none() || before[old] == after[new])
        })
    }

    fn report_schema(&self, report: &mut Report) {
        let (table, listed) = (self.name, report.schema.len());
        for (at, (column, new)) in self.old.columns.iter().zip(&self.columns).enumerate() {
            let (name, new) = (&column.name, new.map(|new| &self.new.columns[new]));
            let is_at_risk = new.is_none_or(|new| new.breadth() < column.breadth());
            if is_at_risk
                && !self.old.rows.is_empty()
                && self.old.rows.iter().all(|row| row[at].is_none())
            {
                report.empty.push(format!("{table}.{name}"));
            }
            let Some(new) = new else {
                report.schema.push(format!("drop column {table}.{name}"));
                continue;
            };
            if new.name != *name {
                report.schema.push(format!("rename column {table}.{name} to {}", new.name));
            }
            if new.declared_type != column.declared_type {
                let verb = if is_at_risk { "narrow" } else { "retype" };
                report.schema.push(format!(
                    "{verb} column {table}.{name} from {} to {}",
                    column.declared_type, new.declared_type
                ));
            }
        }
        report.schema.extend(
            self.added_columns()
                .map(|at| format!("add column {table}.{}", self.new.columns[at].name)),
        );
        if report.schema.len() == listed && self.old.sql != self.new.sql {
            report.schema.push(format!("redefine table {table}"));
        }
    }

    fn report_rows(&self, removal: Cause, report: &mut Report) {
        for (old, (column, new)) in self.old.columns.iter().zip(&self.columns).enumerate() {
            let cause = match new {
                None => Cause::DroppedColumn,
                Some(new) if self.new.columns[*new].breadth() < column.breadth() => Cause::Narrowed,
                Some(_) => Cause::Overwritten,
            };
            let lost = self.paired_rows().filter(|(before, after)| {
                before[old].is_some() && new.is_none_or(|new| before[old] != after[new])
            });
            let example = |(before, after): (&Vec<Cell>, &Vec<Cell>)| {
                let becomes =
                    new.map(|new| format!(" → {}", shown(&after[new]))).unwrap_or_default();
                format!("{}: {}{becomes}", label(self.old, before), shown(&before[old]))
            };
            report.lose(format!("{}.{}", self.name, column.name), cause, lost.map(example));
        }
        let removed = || self.old.rows.iter().zip(&self.rows).filter(|(_, new)| new.is_none());
        report.lose(self.name.to_owned(), removal, removed().map(|(row, _)| label(self.old, row)));

        let differs = |(before, after): &(&Vec<Cell>, &Vec<Cell>)| {
            before
                .iter()
                .zip(&self.columns)
                .any(|(cell, new)| new.is_some_and(|new| *cell != after[new]))
        };
        report.count(RowChanges {
            table: self.name.to_owned(),
            added: self.new.rows.len() - self.paired_rows().count(),
            changed: self.paired_rows().filter(differs).count(),
            removed: removed().count(),
        });
    }
}
