//! Results that arrive later: the answers to queries, changed poses and saves.

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};

use super::{
    World, blasts,
    job::{Outcome, Stepped, Task},
    ledger::Ledger,
    save::Snapshot,
    water,
};
use crate::{
    gpu::shaders::{self as wgsl, Answer},
    model::{
        blast::Exposure,
        body::BodyState,
        check,
        error::{Error, Result, Within},
        handle::{BodyHandle, ColliderHandle},
        item::ItemHit,
        query::{Hit, Query},
        water::Sounding,
    },
    state::{capacity::Layout, collider::Form},
};

/// A result on its way. [`World::poll`] and [`World::advance`] fill one from the GPU when it arrives.
#[must_use]
pub struct Pending<T>(Arc<Mutex<Option<T>>>);

impl<T> Pending<T> {
    /// The caller's end, and the world's.
    pub(super) fn pair() -> (Self, Self) {
        let shared = Arc::new(Mutex::new(None));
        (Self(Arc::clone(&shared)), Self(shared))
    }

    pub(super) fn fill(&self, value: T) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
    }

    /// The result, the first time that this is called after it has arrived.
    pub fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Pending")
    }
}

pub enum Found {
    Colliders(Pending<Vec<Vec<Hit>>>),
    Items(Pending<Vec<Vec<ItemHit>>>),
}

/// These are kept in the order of their jobs.
pub enum Request {
    Hits {
        count: usize,
        forms: Vec<Form>,
        result: Found,
    },
    Changes(Pending<Vec<BodyState>>),
    /// With the count of subjects.
    Exposures(usize, Pending<Vec<Exposure>>),
    /// With the ids of the waters.
    Soundings(Vec<u64>, Pending<Vec<Option<Sounding>>>),
    /// With the ledger as it was when the save was asked for.
    Save(Box<Ledger>, Pending<Snapshot>),
}

impl Request {
    /// A step that reports while a save waits was submitted before it, and so belongs in it.
    pub fn absorb(&mut self, stepped: &Stepped) {
        if let Self::Save(ledger, _) = self {
            ledger.absorb(stepped);
        }
    }
}

impl World {
    /// Asks a batch of queries, which see all earlier commands and steps and change nothing.
    ///
    /// The result has a list per query: at most one hit for a ray or cast, and for an overlap
    /// one per collider, in order of id. If those do not fit the memory budget, the call that would
    /// have filled the result returns that error instead, once.
    pub fn query(&mut self, queries: &[Query]) -> Result<Pending<Vec<Vec<Hit>>>> {
        let forms = self.submit_queries(queries, Task::Query, queries.iter().any(|query| query.direction.is_none()))?;
        let (pending, result) = Pending::pair();
        self.requests.push_back(Request::Hits { count: queries.len(), forms, result: Found::Colliders(result) });
        Ok(pending)
    }

    /// Returns the shapes that the queries hold shares in. With `has_overlaps`, each can have many answers.
    pub(super) fn submit_queries(
        &mut self,
        queries: &[Query],
        task: fn(Vec<wgsl::Query>) -> Task,
        has_overlaps: bool,
    ) -> Result<Vec<Form>> {
        let count = u32::try_from(queries.len()).unwrap_or(u32::MAX);
        let with_window = |answers| Layout { queries: count, answers, ..Layout::default() };
        let expected = count.max(self.flight.forecast.overlaps);
        let window =
            if has_overlaps && self.check_room(with_window(expected), String::new).is_ok() { expected } else { count };
        let needs = with_window(window);
        let mut forms = Vec::new();
        let encode = |(index, query)| self.encode(query, &mut forms).within(format_args!("queries[{index}]"));
        let encoded = queries.iter().enumerate().map(encode).collect::<Result<Vec<_>>>();
        match encoded.and_then(|encoded| self.check_room(needs, || format!("{count} queries")).map(|()| encoded)) {
            Ok(encoded) => self.submit(task(encoded), needs, window),
            Err(error) => {
                forms.iter().for_each(|form| form.release(&mut self.ledger.registry.geometry, 0));
                return Err(error);
            }
        }
        Ok(forms)
    }

    /// Like [`query`](Self::query), and waits for the result.
    pub fn query_blocking(&mut self, queries: &[Query]) -> Result<Vec<Vec<Hit>>> {
        let pending = self.query(queries)?;
        self.wait_blocking(&pending)
    }

    /// Asks for the bodies that were spawned, moved or stepped since the last such call, in order of id.
    /// This is how a host that cannot share the device keeps its own copy of the poses.
    pub fn read_changes(&mut self) -> Result<Pending<Vec<BodyState>>> {
        let window = self.flight.forecast.changes().min(self.ledger.registry.bodies.extent());
        let needs = Layout { answers: window, ..Layout::default() };
        self.check_room(needs, || "the changed bodies".to_owned())?;
        self.submit(Task::ListChanges, needs, window);
        let (pending, result) = Pending::pair();
        self.requests.push_back(Request::Changes(result));
        Ok(pending)
    }

    /// Waits for a result of this world's.
    pub fn wait_blocking<T>(&mut self, pending: &Pending<T>) -> Result<T> {
        loop {
            if let Some(value) = pending.take() {
                return Ok(value);
            }
            if !self.receive(true)? && self.surveys.pop().and_then(|survey| survey.fits(u64::MAX, true)).is_none() {
                return Err(Error::invalid("pending", "has been taken already, or belongs to another world"));
            }
        }
    }

    fn encode(&mut self, query: &Query, forms: &mut Vec<Form>) -> Result<wgsl::Query> {
        query.check()?;
        let filter = query.filter;
        let kinds = [
            (filter.fixed, wgsl::FIND_FIXED),
            (filter.kinematic, wgsl::FIND_KINEMATIC),
            (filter.dynamic, wgsl::FIND_DYNAMIC),
            (filter.sensors, wgsl::FIND_SENSORS),
        ];
        let wanted = wgsl::Filter {
            layer_mask: filter.layers,
            kinds: kinds.into_iter().filter(|&(is_wanted, _)| is_wanted).map(|(_, kind)| kind).sum(),
            skipped_body: filter.skip.and_then(|id| self.find(id)).map_or(0, BodyHandle::slot),
            is_query: 1,
            skipped_traits: if filter.cubes { 0 } else { wgsl::TRAIT_CUBE },
            ..wgsl::Filter::zeroed()
        };
        let farthest = 4.0 * check::FARTHEST;
        let rotation = query.rotation.normalize();
        let mut encoded = wgsl::Query {
            position: query.position.into(),
            kind: wgsl::QUERY_RAY,
            rotation: rotation.into(),
            direction: query
                .direction
                .map_or(Ok(Vec3::ZERO), |direction| check::direction("direction", direction))?
                .into(),
            limit: query.direction.map_or(0.0, |_| query.max_distance.unwrap_or(farthest).min(farthest)),
            wanted,
            ..wgsl::Query::zeroed()
        };
        if let Some(shape) = &query.shape {
            let store = &mut self.ledger.registry.geometry;
            let form = Form::of(shape, store).within("shape")?;
            let (centre, half, geometry) = form.outline(store);
            let kind = if query.direction.is_some() { wgsl::QUERY_CAST } else { wgsl::QUERY_OVERLAP };
            let position = (query.position + rotation * centre).into();
            encoded = wgsl::Query { kind, position, half: half.into(), shape: form.kind(store), geometry, ..encoded };
            forms.push(form);
        }
        Ok(encoded)
    }

    /// Takes the outcome of the oldest request's job.
    pub(super) fn fulfil(&mut self, outcome: Outcome) -> Result<()> {
        let request = self.requests.pop_front();
        if let Some(Request::Hits { forms, .. }) = &request {
            // A collider may have shared a shape's rows since, so they are kept as long as its would be.
            let reusable_from = self.reusable_from();
            forms.iter().for_each(|form| form.release(&mut self.ledger.registry.geometry, reusable_from));
        }
        match (request, outcome) {
            (_, Outcome::Refused(error)) => return Err(error),
            (Some(Request::Hits { count, result, .. }), Outcome::Answered(answers)) => {
                self.flight.forecast.note_hits(answers.len() as u32, count as u32);
                match result {
                    Found::Colliders(result) => result.fill(self.hits_of(&answers, count)),
                    Found::Items(result) => result.fill(self.item_hits_of(&answers, count)),
                }
            }
            (Some(Request::Changes(result)), Outcome::Answered(answers)) => {
                self.flight.forecast.last_changes = answers.len() as u32;
                let mut states: Vec<BodyState> =
                    answers.iter().flat_map(|answer| self.with_elements(self.changed_state(answer))).collect();
                states.sort_unstable_by_key(|state| state.id);
                result.fill(states);
            }
            (Some(Request::Exposures(count, result)), Outcome::Answered(answers)) => {
                result.fill(blasts::exposures_of(&answers, count));
            }
            (Some(Request::Soundings(ids, result)), Outcome::Answered(answers)) => {
                result.fill(water::soundings_of(&answers, &ids))
            }
            (Some(Request::Save(ledger, result)), Outcome::Saved(layout, readback)) => {
                result.fill(Snapshot::new(*ledger, layout, readback));
            }
            _ => unreachable!("jobs come back in the order of their requests"),
        }
        Ok(())
    }

    fn hits_of(&self, answers: &[Answer], count: usize) -> Vec<Vec<Hit>> {
        let registry = &self.ledger.registry;
        let mut lists = vec![Vec::new(); count];
        for answer in answers {
            let body = registry.colliders[answer.second].body;
            lists[answer.first as usize].push(Hit {
                id: registry.id_of_collider(answer.second),
                body: BodyHandle(registry.bodies.key_of(body)),
                collider: ColliderHandle(registry.colliders.key_of(answer.second)),
                distance: answer.values[0][3],
                position: Vec4::from(answer.values[0]).truncate(),
                normal: Vec4::from(answer.values[1]).truncate(),
            });
        }
        for hits in &mut lists {
            hits.sort_unstable_by_key(|hit| (hit.id, hit.collider));
            // A search that spans more cells than the grid has keys can meet a collider twice.
            hits.dedup_by_key(|hit| hit.collider);
        }
        lists
    }

    fn changed_state(&self, answer: &Answer) -> BodyState {
        let [position, _, linear, angular] = answer.values.map(|values| Vec4::from(values).truncate().to_array());
        let pose = wgsl::Pose { position, rotation: answer.values[1], ..wgsl::Pose::zeroed() };
        self.state_of(answer.first, &pose, &wgsl::Motion { linear, flags: answer.second, angular, calm: 0 })
    }
}
