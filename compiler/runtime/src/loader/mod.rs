//! Streaming: bodies and cities are prepared on threads that the game lends, and a request
//! answers at once with whatever is ready.

mod agenda;
mod budget;
mod scanner;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::agenda::{Agenda, Priority, Task};
use self::budget::Budgeted;
use self::scanner::Scanner;
use crate::atlas::Atlas;
use crate::city::{Chunk, ChunkPos, City, CityError, CityRules};
use crate::season::{Error, NamedKind, Season, World};

/// How many of the bodies named last are kept before those that are only near.
const NAMED_KEPT: usize = 8;

/// How much memory the caches may hold. The player's body is kept even if it alone is larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budgets {
    /// For bodies and their cities. The default has room for fifty of 512×256 cells.
    pub body_bytes: usize,
    /// For chunks. The default has room for 2,500.
    pub chunk_bytes: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { body_bytes: 128 << 20, chunk_bytes: 32 << 20 }
    }
}

/// What is known of a body at this moment.
#[derive(Clone, Debug)]
pub enum Survey {
    /// The full map, and the streets of its capital if it has one.
    Full(Arc<Atlas>, Option<Arc<City>>),
    /// The terrain. No settlement can be entered yet.
    Terrain(Arc<Atlas>),
    /// The ids and names of its settlements, without places. The map was dropped for room.
    Names(Arc<[(String, String)]>),
    /// No survey yet.
    None,
}

/// Keeps the bodies and chunks that the player is likely to need. Share it between threads.
#[derive(Debug)]
pub struct Loader {
    season: Arc<Season>,
    world: World,
    rules: Arc<CityRules>,
    scanner: Scanner,
    bodies: Mutex<Bodies>,
    chunks: Mutex<Chunks>,
}

#[derive(Debug)]
struct Bodies {
    agenda: Agenda,
    ready: Budgeted<usize, Prepared>,
    names: BTreeMap<usize, Arc<[(String, String)]>>,
    /// A thread is at work on these.
    busy: BTreeSet<usize>,
    /// These are not tried again until the player enters them.
    failed: BTreeSet<usize>,
    player: Option<usize>,
    /// The latest last.
    named: VecDeque<usize>,
}

#[derive(Clone, Debug)]
struct Prepared {
    atlas: Arc<Atlas>,
    /// Set once the body is full.
    capital: Option<Option<Arc<City>>>,
    /// The others that were asked for, the latest last.
    cities: VecDeque<Arc<City>>,
}

#[derive(Debug)]
struct Chunks {
    derived: Budgeted<(String, ChunkPos), Arc<Chunk>>,
    supplied: BTreeMap<(String, ChunkPos), Arc<Chunk>>,
}

impl Loader {
    /// Loads the plan `world`. Bodies wait for [`Loader::work`].
    pub fn new(season: impl Into<Arc<Season>>, budgets: Budgets) -> Result<Self, Error> {
        let season: Arc<Season> = season.into();
        let world = season.world()?;
        let mut agenda = Agenda::default();
        (0..world.bodies.len())
            .for_each(|body| agenda.add(Task { body, city: None }, Priority::Rest));
        let bodies = Bodies {
            agenda,
            ready: Budgeted::new(budgets.body_bytes),
            names: BTreeMap::new(),
            busy: BTreeSet::new(),
            failed: BTreeSet::new(),
            player: None,
            named: VecDeque::new(),
        };
        let chunks =
            Chunks { derived: Budgeted::new(budgets.chunk_bytes), supplied: BTreeMap::new() };
        Ok(Self {
            rules: Arc::new(CityRules::new(&world.rule_tables())?),
            scanner: Scanner::new(&world.names)?,
            season,
            world,
            bodies: Mutex::new(bodies),
            chunks: Mutex::new(chunks),
        })
    }

    /// The season that it loads from.
    pub fn season(&self) -> &Season {
        &self.season
    }

    /// Systems, gates and the names of the bodies, which are always ready.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The player has come to a body. It goes first, and those one gate away move up.
    pub fn enter(&self, body_id: &str) -> Result<(), Error> {
        let body = self.position_of(body_id)?;
        let home = &self.world.bodies[body].system_id;
        let gates = self.world.gates.iter().filter(|gate| gate.system_id == *home);
        let systems = std::iter::once(home).chain(gates.map(|gate| &gate.to_system_id));

        let mut bodies = lock(&self.bodies);
        bodies.player = Some(body);
        bodies.failed.remove(&body);
        bodies.agenda.forget_place();
        bodies.agenda.add(Task { body, city: None }, Priority::Player);
        for body in systems.flat_map(|system_id| self.bodies_in(system_id)) {
            bodies.agenda.add(Task { body, city: None }, Priority::Near);
        }
        Ok(())
    }

    /// The player sees this text. The bodies that it names move up, and their ids are returned.
    /// A system's name stands for all its bodies.
    pub fn read(&self, text: &str) -> Vec<&str> {
        let mut named = Vec::new();
        for name in self.scanner.scan(text) {
            let found: Vec<usize> = match name.kind {
                NamedKind::Body => self.position_of(&name.id).into_iter().collect(),
                NamedKind::System => self.bodies_in(&name.id).collect(),
            };
            for body in found {
                named.extend((!named.contains(&body)).then_some(body));
            }
        }
        let mut bodies = lock(&self.bodies);
        named.iter().for_each(|&body| bodies.want(Task { body, city: None }));
        named.into_iter().map(|body| self.world.bodies[body].body_id.as_str()).collect()
    }

    /// What is ready of a body. If that is not all of it, the body moves up.
    pub fn survey(&self, body_id: &str) -> Result<Survey, Error> {
        let body = self.position_of(body_id)?;
        let mut bodies = lock(&self.bodies);
        let survey = match bodies.ready.get(&body).cloned() {
            Some(Prepared { atlas, capital: Some(capital), .. }) => {
                return Ok(Survey::Full(atlas, capital));
            }
            Some(Prepared { atlas, .. }) => Survey::Terrain(atlas),
            None => bodies.names.get(&body).cloned().map_or(Survey::None, Survey::Names),
        };
        bodies.want(Task { body, city: None });
        Ok(survey)
    }

    /// The city with that full id if it is laid out. If not, it moves up: ask again later.
    pub fn city(&self, settlement_id: &str) -> Result<Option<Arc<City>>, Error> {
        let unknown = || Error::NotFound(settlement_id.to_owned());
        let body_id = settlement_id.split_once('/').ok_or_else(unknown)?.0;
        let body = self.position_of(body_id).map_err(|_| unknown())?;
        let mut bodies = lock(&self.bodies);
        if let Some(city) =
            bodies.ready.get(&body).and_then(|prepared| prepared.city(settlement_id))
        {
            return Ok(Some(city.clone()));
        }
        if let Some(names) = bodies.names.get(&body) {
            names.binary_search_by_key(&settlement_id, |(id, _)| id).map_err(|_| unknown())?;
        }
        bodies.want(Task { body, city: Some(settlement_id.to_owned()) });
        Ok(None)
    }

    /// A chunk: the game's own, else a cached one, else derived now.
    pub fn chunk(&self, city: &City, position: ChunkPos) -> Result<Arc<Chunk>, CityError> {
        let key = (city.settlement().settlement_id.clone(), position);
        {
            let Chunks { derived, supplied } = &mut *lock(&self.chunks);
            if let Some(chunk) = supplied.get(&key).or_else(|| derived.get(&key)) {
                return Ok(chunk.clone());
            }
        }
        let chunk = Arc::new(city.chunk(position)?);
        let derived = &mut lock(&self.chunks).derived;
        derived.put(key, chunk.clone(), chunk.size_in_bytes());
        derived.trim();
        Ok(chunk)
    }

    /// Puts the game's own chunk in place of a derived one. It is never dropped.
    pub fn supply(&self, settlement_id: &str, position: ChunkPos, chunk: Chunk) {
        lock(&self.chunks).supplied.insert((settlement_id.to_owned(), position), Arc::new(chunk));
    }

    /// How much the caches hold.
    pub fn used(&self) -> Budgets {
        Budgets {
            body_bytes: lock(&self.bodies).ready.used(),
            chunk_bytes: lock(&self.chunks).derived.used(),
        }
    }

    /// Does the most urgent step on this thread, and says whether there was one. Call it from as
    /// many threads as you can spare. A body that fails its hash gives its error here, once.
    pub fn work(&self) -> Result<bool, Error> {
        let Some((task, priority, earlier)) = lock(&self.bodies).begin() else { return Ok(false) };
        let is_first_step = earlier.is_none();
        let prepared = match earlier {
            None => self.season.atlas(&self.world.bodies[task.body].body_id).map(Prepared::new),
            Some(terrain) => terrain.with_city(task.city.as_deref(), &self.rules),
        };

        let mut bodies = lock(&self.bodies);
        bodies.busy.remove(&task.body);
        let prepared = prepared.inspect_err(|_| {
            bodies.failed.insert(task.body);
        })?;
        if bodies.keep(task.body, prepared, priority) && is_first_step {
            bodies.agenda.resume(task, priority);
        }
        Ok(true)
    }

    fn position_of(&self, body_id: &str) -> Result<usize, Error> {
        let found = self.world.bodies.binary_search_by_key(&body_id, |body| &body.body_id);
        found.map_err(|_| Error::NotFound(body_id.to_owned()))
    }

    fn bodies_in(&self, system_id: &str) -> impl Iterator<Item = usize> {
        (0..self.world.bodies.len())
            .filter(move |&body| self.world.bodies[body].system_id == system_id)
    }
}

impl Bodies {
    fn want(&mut self, task: Task) {
        self.named.retain(|&body| body != task.body);
        self.named.push_back(task.body);
        self.named.drain(..self.named.len().saturating_sub(NAMED_KEPT));
        let priority =
            if self.player == Some(task.body) { Priority::Player } else { Priority::Named };
        self.agenda.add(task, priority);
    }

    /// The most urgent task that is still to do, and what is ready of its body.
    fn begin(&mut self) -> Option<(Task, Priority, Option<Prepared>)> {
        loop {
            let (task, priority) = self.agenda.take(|task| !self.busy.contains(&task.body))?;
            let earlier = self.ready.peek(&task.body);
            let is_done = earlier.is_some_and(|prepared| match &task.city {
                Some(id) => prepared.city(id).is_some(),
                None => prepared.capital.is_some(),
            });
            if !is_done && !self.failed.contains(&task.body) {
                self.busy.insert(task.body);
                return Some((task, priority, earlier.cloned()));
            }
        }
    }

    /// Caches a body at the cost of less urgent ones alone, and says whether it found room.
    fn keep(&mut self, body: usize, prepared: Prepared, priority: Priority) -> bool {
        let settlements = prepared.atlas.plan().settlements.iter();
        let names =
            || settlements.map(|row| (row.settlement_id.clone(), row.name.clone())).collect();
        self.names.entry(body).or_insert_with(names);

        let bytes = prepared.size_in_bytes();
        if priority == Priority::Rest && !self.ready.has_room(bytes) {
            return false;
        }
        self.ready.put(body, prepared, bytes);
        let named = self.named.iter().filter(|_| priority > Priority::Named);
        for dearer in named.chain(&self.player) {
            self.ready.get(dearer);
        }
        self.ready.trim();
        self.ready.peek(&body).is_some()
    }
}

impl Prepared {
    /// A player walks one city at a time, and a body may have thousands.
    const CITIES_KEPT: usize = 8;

    fn new(atlas: Atlas) -> Self {
        Self { atlas: Arc::new(atlas), capital: None, cities: VecDeque::new() }
    }

    fn all_cities(&self) -> impl Iterator<Item = &Arc<City>> {
        self.capital.iter().flatten().chain(&self.cities)
    }

    fn city(&self, settlement_id: &str) -> Option<&Arc<City>> {
        self.all_cities().find(|city| city.settlement().settlement_id == settlement_id)
    }

    /// Lays out that city, or without one the capital.
    fn with_city(
        mut self,
        settlement_id: Option<&str>,
        rules: &Arc<CityRules>,
    ) -> Result<Self, Error> {
        let capital = || self.atlas.plan().settlements.iter().find(|row| row.capital);
        let settlement = settlement_id.map_or_else(capital, |id| self.atlas.settlement(id));
        let city = settlement.map(|row| City::new(row, rules).map(Arc::new)).transpose()?;
        if settlement_id.is_some() {
            self.cities.extend(city);
            self.cities.drain(..self.cities.len().saturating_sub(Self::CITIES_KEPT));
        } else {
            self.capital = Some(city);
        }
        Ok(self)
    }

    fn size_in_bytes(&self) -> usize {
        self.atlas.size_bytes() + self.all_cities().map(|city| city.size_in_bytes()).sum::<usize>()
    }
}

/// No lock is held while a body or a chunk is made, so a panic cannot leave one half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
