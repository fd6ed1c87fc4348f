//! The edit log. The server proposes edits, and peers apply its records in order.

mod record;

use std::ops::Deref;

use glam::{DVec3, Vec3};

use self::record::Entry;
pub use self::record::{Author, Brush, Edit, Record};
use super::{Bounds, BrickId, RANGE, REACH, Rock, Strates};
use crate::Error;

/// A strate takes in the edits this far beyond its own heights, since its proof reads that far.
const BEYOND: f64 = 20.0;

/// Why an edit or a log was refused. Nothing has changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// It breaks a limit.
    #[error("the edit is refused: {0}")]
    Unfit(&'static str),
    /// It is automatic, and a stretch of the route that is proved would not be.
    #[error("the edit would break the route at ({:.2}, {:.2}, {:.2})", .0[0], .0[1], .0[2])]
    BreaksRoute([f64; 3]),
    /// A record is missing before this one, or it was applied already.
    #[error("edit {found} came where edit {expected} is due")]
    Gap {
        /// The number of edits so far.
        expected: u64,
        /// The record's sequence number.
        found: u64,
    },
    /// The record was made in another season, or after other edits.
    #[error("edit {0} follows another season or other edits")]
    WrongDigest(u64),
    /// The bytes are cut short or altered.
    #[error("the edit log is cut short or altered")]
    Damaged,
    /// A later release wrote it.
    #[error("an edit has version {0}: update the runtime")]
    Version(u32),
    /// A strate could not be loaded.
    #[error(transparent)]
    Season(#[from] Error),
}

/// The space in which an edit may have changed the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touched {
    /// Its least and its greatest corner.
    pub corners: [[f64; 3]; 2],
}

impl Touched {
    /// The bricks of a level that must be meshed again, with every seam that is made from them.
    pub fn bricks(&self, level: u8) -> impl Iterator<Item = BrickId> + use<> {
        BrickId::within(self.felt(level), level)
    }

    /// Whether a brick is one of those.
    pub fn contains(&self, id: BrickId) -> bool {
        let [first, last] = self.felt(id.level).map(|corner| BrickId::holding(corner, id.level).at);
        (0..3).all(|axis| (first[axis]..=last[axis]).contains(&id.at[axis]))
    }

    /// The mesher reads the field a little way outside a brick.
    fn felt(&self, level: u8) -> [[f64; 3]; 2] {
        let margin = f64::from(BrickId { level, at: [0; 3] }.cell()) * 1.5;
        [self.corners[0].map(|axis| axis - margin), self.corners[1].map(|axis| axis + margin)]
    }
}

/// A descent with its edits. It answers all that [`Strates`] does.
pub struct Edited<'a> {
    strates: Strates<'a>,
    records: Vec<Record>,
    digest: [u8; 32],
}

impl<'a> Deref for Edited<'a> {
    type Target = Strates<'a>;

    fn deref(&self) -> &Strates<'a> {
        &self.strates
    }
}

impl Rock for Edited<'_> {
    fn layers(&self, heights: [f64; 2]) -> Result<Vec<super::rock::Layer<'_>>, Error> {
        self.strates.layers(heights)
    }
}

impl<'a> From<Strates<'a>> for Edited<'a> {
    fn from(strates: Strates<'a>) -> Self {
        let hash = strates.season().and_then(|season| season.manifest().hash.parse().ok());
        Self { strates, records: Vec::new(), digest: hash.map_or([0; 32], blake3::Hash::into) }
    }
}

impl Edited<'_> {
    /// Every edit so far. A late joiner passes these bytes to [`Edited::apply`].
    pub fn log(&self) -> &[Record] {
        &self.records
    }

    /// Stands for the season and all its edits. Peers with one digest have the same rock.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// Makes an edit on the server, and gives the record to send to peers.
    pub fn propose(&mut self, edit: Edit) -> Result<(Record, Touched), EditError> {
        let touched = self.all_or_nothing(|this, laid| {
            let touched = this.lay(&edit, laid)?;
            if edit.author == Author::Automatic {
                laid.iter().try_for_each(|depth| this.keeps_route(*depth, &touched))?;
            }
            Ok(touched)
        })?;
        let record =
            Entry { edit, sequence: self.records.len() as u64, before: self.digest }.encode();
        self.records.push(record);
        self.digest = record::digest(&record);
        Ok((record, touched))
    }

    /// Applies the server's next records, one or many: all of them, or none.
    ///
    /// It proves nothing again, so that a peer whose prover has improved still agrees.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<Vec<Touched>, EditError> {
        let (records, []) = bytes.as_chunks() else { return Err(EditError::Damaged) };
        let mut digest = self.digest;
        let touched = self.all_or_nothing(|this, laid| {
            let each = |(expected, record): (u64, &Record)| {
                let Entry { edit, sequence, before } = Entry::decode(record)?;
                if sequence != expected {
                    return Err(EditError::Gap { expected, found: sequence });
                }
                if std::mem::replace(&mut digest, record::digest(record)) != before {
                    return Err(EditError::WrongDigest(sequence));
                }
                Ok(edit)
            };
            let edits: Vec<Edit> =
                (this.records.len() as u64..).zip(records).map(each).collect::<Result<_, _>>()?;
            edits.iter().map(|edit| this.lay(edit, laid)).collect()
        })?;
        self.records.extend_from_slice(records);
        self.digest = digest;
        Ok(touched)
    }

    /// `work` lists the depth of each feature that it lays, and on failure they are all lifted.
    fn all_or_nothing<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Vec<u32>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut laid = Vec::new();
        let result = work(self, &mut laid);
        if result.is_err() {
            for depth in laid {
                self.strates.get_mut(depth)?.field_mut().pop();
            }
        }
        result
    }

    fn lay(&mut self, edit: &Edit, laid: &mut Vec<u32>) -> Result<Touched, EditError> {
        let [min, max] = edit.extent()?;
        let middle = (min + max) * 0.5;
        let home = self.at_height(middle.z)?;
        if home.local(middle.into()).z.abs() > RANGE {
            return Err(EditError::Unfit("it lies beyond the field"));
        }
        if edit.material > 0 && usize::from(edit.material) >= home.plan().field.look.materials.len()
        {
            return Err(EditError::Unfit("its strate has no such material"));
        }
        // Intervals bound a slanting capsule loosely, so it can change how farther rock is meshed.
        let slack = if matches!(edit.brush, Brush::Capsule { .. }) { REACH.into() } else { 0.0 };
        let reach = slack + f64::from(edit.blend) * 1.3 / 1000.0 + 0.05;
        let (min, max) = (min - reach, max + reach);
        let depths: Vec<u32> = self
            .layers([min.z - BEYOND, max.z + BEYOND])?
            .iter()
            .map(|layer| layer.depth)
            .collect();
        for depth in depths {
            let strate = self.strates.get_mut(depth)?;
            let is_known = usize::from(edit.material) < strate.plan().field.look.materials.len();
            let feature =
                edit.feature(strate.plan().strate.bottom_mm, edit.material * u8::from(is_known));
            if !strate.field_mut().push(&feature) {
                return Err(EditError::Unfit(
                    "a strate holds 65,535 features and edits at the most",
                ));
            }
            laid.push(depth);
        }
        Ok(Touched { corners: [min.into(), max.into()] })
    }

    /// Refuses a strate's last feature if it spoils a stretch of the route that was sound without it.
    fn keeps_route(&mut self, depth: u32, touched: &Touched) -> Result<(), EditError> {
        let strate = self.strates.get_mut(depth)?;
        let [min, max] = touched.corners.map(|corner| strate.local(corner));
        let stretches = strate.stretches_near(Bounds { min, max }.grown(Vec3::splat(REACH)));
        for stretch in stretches {
            let Err(unproved) = strate.prove_stretch(stretch) else { continue };
            let last = strate.field_mut().pop();
            let was_proved = strate.prove_stretch(stretch).is_ok();
            strate.field_mut().restore(last);
            if was_proved {
                let bottom = DVec3::Z * (strate.plan().strate.bottom_mm as f64 / 1000.0);
                return Err(EditError::BreaksRoute((unproved.at.as_dvec3() + bottom).into()));
            }
        }
        Ok(())
    }
}
