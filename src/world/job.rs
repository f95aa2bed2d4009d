//! One submission: what it runs, and what it reads back.

use glam::{IVec3, Vec3};

use crate::{
    gpu::{
        frame::Frame,
        readback::{Readback, Source},
        shaders::{self as wgsl, Answer, BouncerCommand, Column, Counters, Params},
        timing::GpuTime,
    },
    model::{error::Error, settings::Settings},
    passes::{commands, items, query, reports::Reports, shockwave, water},
    state::{
        air::Orders, capacity::Layout, commands::Commands, errands::Errands, forecast::Forecast, params,
        storage::Storage,
    },
    step::{self, Plan},
};

/// What a save reads: the logical state first, then the solver's caches, then the blasts' grids.
pub const SAVED_COLUMNS: [Column; 33] = [
    Column::Poses,
    Column::Motions,
    Column::Joints,
    Column::Items,
    Column::PileCells,
    Column::Bouncers,
    Column::Compartments,
    Column::Colliders,
    Column::PreviousPoses,
    Column::Masses,
    Column::BodyIds,
    Column::Nodes,
    Column::SolverBodies,
    Column::Placements,
    Column::Proxies,
    Column::Pairings,
    Column::Pairs,
    Column::Edges,
    Column::Manifolds,
    Column::Borne,
    Column::Work,
    Column::Shows,
    Column::CubeWatches,
    Column::Rests,
    Column::Motes,
    Column::Kicks,
    Column::Ripples,
    Column::Upthrusts,
    Column::Air,
    Column::Exposures,
    Column::Gas,
    Column::CellRecords,
    Column::Walls,
];

/// The grids are left out unless a blast holds one.
pub fn saved_columns(with_grids: bool) -> &'static [Column] {
    &SAVED_COLUMNS[..SAVED_COLUMNS.len() - if with_grids { 0 } else { 3 }]
}

// The parts of a read-back. The second holds a step's notices, or a question's answers.
pub const COUNTERS: usize = 0;
pub const ITEMS: usize = 1;
pub const IMPACTS: usize = 2;
pub const TICKS: usize = 3;

/// What follows a job's commands.
pub enum Task {
    Nothing,
    Step,
    /// Reads the reports of a step that has run, but had more than its read-back had room for.
    Reread,
    Query(Vec<wgsl::Query>),
    FindItems(Vec<wgsl::Query>),
    /// With the blend between the last two steps.
    ListSpecks(f32),
    ListChanges,
    Save {
        with_grids: bool,
    },
    Expose(Vec<Answer>),
    Sound(Vec<Answer>),
    StirTerrain {
        collider: u32,
        area: (Vec3, Vec3),
    },
    ShiftOrigin(Vec3),
}

pub struct Job {
    pub commands: Commands,
    pub task: Task,
    pub plan: Plan,
    pub waves: Option<Orders>,
    pub errands: Box<Errands>,
    /// How far the world's origin has been moved before it.
    pub origin: IVec3,
    /// The step that it runs, or that comes next.
    pub step: u64,
    pub settings: Settings,
    /// The slots in use, and the room that the job itself needs.
    pub needs: Layout,
    /// How many words of notices, or how many answers, its read-back has room for.
    pub window: u32,
}

#[derive(Clone, Default)]
pub struct Cost {
    pub dispatches: u32,
    pub cpu_time: std::time::Duration,
    pub report_time: std::time::Duration,
    pub gpu_times: Vec<GpuTime>,
}

pub struct Stepped {
    pub step: u64,
    pub settings: Settings,
    pub origin: IVec3,
    pub reports: Reports,
    pub cost: Cost,
}

/// What a job with a read-back comes to.
pub enum Outcome {
    Stepped(Box<Stepped>),
    Answered(Vec<Answer>),
    /// Of `SAVED_COLUMNS`.
    Saved(Layout, Readback),
    /// Its answers did not fit.
    Refused(Error),
}

impl Job {
    pub fn is_step(&self) -> bool {
        matches!(self.task, Task::Step | Task::Reread)
    }

    /// Writes the job's inputs to their buffers.
    pub fn upload(&self, storage: &Storage, forecast: &Forecast) -> Params {
        let buffers = &storage.buffers;
        let mut params = Params {
            body_slots: self.needs.capacity.bodies,
            collider_slots: self.needs.capacity.colliders,
            joint_slots: self.needs.capacity.joints,
            body_commands: self.commands.bodies.len() as u32,
            collider_commands: self.commands.colliders.len() as u32,
            joint_commands: self.commands.joints.len() as u32,
            item_commands: self.commands.items.len() as u32,
            bouncer_commands: self.commands.bouncers.len() as u32,
            compartment_commands: self.commands.compartments.len() as u32,
            edit_count: self.commands.edits.len() as u32,
            chores: wgsl::Chores { item_slots: self.needs.items, dust_slots: self.needs.dust, ..self.errands.chores },
            window: self.window,
            shuffle: forecast.stress.shuffle.into(),
            ..params::for_step(&storage.layout, &self.settings, self.step)
        };
        match &self.task {
            Task::Step | Task::Reread => params.window = self.window.min(params.lists[wgsl::NOTICES as usize][1]),
            Task::ListSpecks(blend) => params.chores.blend = *blend,
            Task::Query(queries) | Task::FindItems(queries) => {
                params.query_count = queries.len() as u32;
                buffers.write(Column::Queries, 0, queries);
            }
            Task::StirTerrain { collider, area } => {
                params.edited_collider = *collider;
                (params.edited_lower, params.edited_upper) = (area.0.into(), area.1.into());
            }
            Task::ShiftOrigin(shift) => params.origin_shift = (*shift).into(),
            Task::Expose(questions) | Task::Sound(questions) => {
                params.query_count = questions.len() as u32;
                buffers.write(Column::Answers, 0, questions);
            }
            Task::Nothing | Task::ListChanges | Task::Save { .. } => {}
        }
        if let Some(orders) = &self.waves {
            buffers.write(Column::Blasts, 0, std::slice::from_ref(&*orders.blasts));
            buffers.write(Column::Gauges, 0, &orders.gauges);
        }
        buffers.write(Column::Params, 0, &[params]);
        buffers.write(Column::BodyCommands, 0, &self.commands.bodies);
        buffers.write(Column::ColliderCommands, 0, &self.commands.colliders);
        buffers.write(Column::JointCommands, 0, &self.commands.joints);
        buffers.write(Column::ItemCommands, 0, &self.commands.items);
        let throws = self.commands.bouncers.iter().map(|(&body, &thrown)| BouncerCommand { thrown, body });
        buffers.write(Column::BouncerCommands, 0, &Vec::from_iter(throws));
        buffers.write(Column::CompartmentCommands, 0, &Vec::from_iter(self.commands.compartments.values().copied()));
        self.errands.tide.iter().for_each(|tide| buffers.write(Column::Waters, 0, &[tide.waters]));
        buffers.write(Column::GeometryEdits, 0, &self.commands.edits);
        buffers.write(Column::PileOrders, 0, &self.errands.piles);
        buffers.write(Column::Puffs, 0, &self.errands.puffs);
        params
    }

    pub fn record(&self, frame: &mut Frame, forecast: &Forecast, params: &Params) {
        commands::apply(frame, params, self.commands.rounds());
        match &self.task {
            Task::Step => step::record(frame, forecast, params, self.plan, self.waves.as_ref(), &self.errands),
            Task::Query(queries) => {
                step::catch_up(frame, forecast, params, self.plan);
                query::answer(frame, queries);
            }
            Task::StirTerrain { .. } => {
                step::catch_up(frame, forecast, params, self.plan);
                commands::stir_edited_area(frame, params);
            }
            Task::Expose(_) => {
                step::catch_up(frame, forecast, params, self.plan);
                shockwave::answer(frame, params);
            }
            Task::FindItems(_) => items::find(frame, params),
            Task::ListSpecks(_) => items::list(frame, params),
            Task::Sound(_) => water::answer(frame, params),
            Task::ListChanges => query::list_changes(frame, params),
            Task::ShiftOrigin(_) => commands::shift_origin(frame, params),
            Task::Nothing | Task::Reread | Task::Save { .. } => {}
        }
    }

    /// What to read back; nothing for a job that cannot halt the GPU and has nothing to tell.
    pub fn sources<'a>(&self, storage: &'a Storage, params: &Params) -> Vec<Source<'a>> {
        let first = |column, bytes: u64| (storage.buffers.get(column), 0..bytes);
        let whole = |column| first(column, storage.buffers.get(column).size());
        let counters = first(Column::Work, size_of::<Counters>() as u64);
        let window = u64::from(params.window);
        match self.task {
            Task::Step | Task::Reread => {
                let notices = storage.layout.list_bytes(wgsl::NOTICES).start;
                vec![
                    counters,
                    (storage.buffers.get(Column::Work), notices..notices + 4 * window),
                    whole(Column::Impacts),
                ]
            }
            Task::Query(_) | Task::FindItems(_) | Task::Expose(_) | Task::Sound(_) | Task::ListChanges => {
                vec![counters, first(Column::Answers, window * size_of::<Answer>() as u64)]
            }
            Task::Save { with_grids } => saved_columns(with_grids).iter().copied().map(whole).collect(),
            Task::Nothing | Task::StirTerrain { .. } | Task::ShiftOrigin(_) | Task::ListSpecks(_) => Vec::new(),
        }
    }
}
