//! What the loader should prepare next.

use std::collections::BTreeMap;

/// Why something is wanted, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// The player is there.
    Player,
    /// The player has read its name, or the game has asked for it.
    Named,
    /// It is in the player's system, or one gate away.
    Near,
    /// It is prepared only while there is room.
    Rest,
}

/// A body by its position in the world's list, or one of its cities.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Task {
    pub body: usize,
    pub city: Option<String>,
}

/// Tasks by priority, then by the order in which they came. Each is listed once.
#[derive(Debug, Default)]
pub struct Agenda {
    queue: BTreeMap<(Priority, i64), Task>,
    places: BTreeMap<Task, (Priority, i64)>,
    arrivals: i64,
}

impl Agenda {
    /// Lists a task, or moves it up.
    pub fn add(&mut self, task: Task, priority: Priority) {
        self.arrivals += 1;
        self.list(task, (priority, self.arrivals));
    }

    /// Lists a task whose first step is done, before the others of its priority.
    pub fn resume(&mut self, task: Task, priority: Priority) {
        self.list(task, (priority, -self.arrivals));
        self.arrivals += 1;
    }

    fn list(&mut self, task: Task, place: (Priority, i64)) {
        if self.places.get(&task).is_some_and(|&listed| listed <= place) {
            return;
        }
        if let Some(earlier) = self.places.insert(task.clone(), place) {
            self.queue.remove(&earlier);
        }
        self.queue.insert(place, task);
    }

    /// The player has moved on, so what was wanted for their last place can wait.
    pub fn forget_place(&mut self) {
        let was_for_place =
            |&(priority, _): &_, _: &mut _| matches!(priority, Priority::Player | Priority::Near);
        for (_, task) in self.queue.extract_if(.., was_for_place).collect::<Vec<_>>() {
            self.places.remove(&task);
            self.add(task, Priority::Rest);
        }
    }

    /// Takes the most urgent task that can begin.
    pub fn take(&mut self, can_begin: impl Fn(&Task) -> bool) -> Option<(Task, Priority)> {
        let (&place, _) = self.queue.iter().find(|(_, task)| can_begin(task))?;
        let task = self.queue.remove(&place)?;
        self.places.remove(&task);
        Some((task, place.0))
    }
}
