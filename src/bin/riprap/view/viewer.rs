//! The viewer's state, and what its controls do.

use std::{path::Path, time::Instant};

use eframe::{egui, egui_wgpu::RenderState};
use riprap::{BodyDef, Gpu, Result, Shape, Timing, glam::Vec3, scene::Scene};

use super::{panel, viewport::Viewport};
use crate::{
    picture::{Orbit, Shot},
    stage::{Source, Stage},
};

/// Thrown balls take ids from here down, far from any that a scene is likely to use.
const FIRST_BALL_ID: u64 = i64::MAX as u64;
/// A ball's radius as a share of the camera's distance, and the time that it takes to cover that, in s.
const BALL_SHARE: f32 = 0.022;
const FLIGHT_TIME: f32 = 0.6;

pub enum Action {
    TogglePause,
    Step,
    Reset,
    Open(usize),
    /// Along this ray from the eye.
    Throw(Vec3),
}

pub struct Viewer {
    gpu: Gpu,
    pub sources: Vec<Source>,
    pub current: usize,
    pub stage: Stage,
    pub shot: Shot,
    pub paused: bool,
    pub error: Option<String>,
    /// Smoothed, in s.
    pub frame_time: f32,
    /// Smoothed simulated time per second.
    pub pace: f32,
    viewport: Viewport,
    last_frame: Instant,
    next_ball_id: u64,
}

fn timed_stage(source: &Source, gpu: &Gpu) -> Result<Stage> {
    let mut stage = Stage::new(source, gpu)?;
    stage.world.set_timing(Timing::Stages);
    Ok(stage)
}

impl Viewer {
    pub fn new(state: RenderState, source: Source, paused: bool) -> Result<Self> {
        let gpu = Gpu::new(&state.device, &state.queue)?;
        let mut sources =
            Scene::built_in_names().map(|name| Source::open(Some(Path::new(name)))).collect::<Result<Vec<_>>>()?;
        let current = sources.iter().position(|known| known.name == source.name).unwrap_or(sources.len());
        let stage = timed_stage(&source, &gpu)?;
        let shot = Shot { orbit: Orbit::framing(&source.scene), blend: 1.0, tint_sleepers: false };
        if current == sources.len() {
            sources.push(source);
        }
        Ok(Self {
            viewport: Viewport::new(state, &gpu),
            gpu,
            sources,
            current,
            stage,
            shot,
            paused,
            error: None,
            frame_time: 0.0,
            pace: 1.0,
            last_frame: Instant::now(),
            next_ball_id: FIRST_BALL_ID,
        })
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::TogglePause => self.paused = !self.paused,
            Action::Step => {
                self.paused = true;
                self.stage.step_blocking()?;
                self.stage.world.finish_blocking()?;
            }
            Action::Reset => self.load(self.current)?,
            Action::Open(index) => {
                self.load(index)?;
                self.shot.orbit = Orbit::framing(&self.sources[index].scene);
            }
            Action::Throw(ray) => self.throw(ray.normalize())?,
        }
        Ok(())
    }

    fn load(&mut self, index: usize) -> Result<()> {
        self.stage = timed_stage(&self.sources[index], &self.gpu)?;
        self.viewport.painter.forget_world();
        self.current = index;
        self.error = None;
        self.last_frame = Instant::now();
        Ok(())
    }

    /// Aims high by as much as gravity will pull the ball down on its way.
    fn throw(&mut self, direction: Vec3) -> Result<()> {
        let orbit = &self.shot.orbit;
        let radius = BALL_SHARE * orbit.distance;
        let lift = -self.stage.world.settings().gravity * FLIGHT_TIME / 2.0;
        let velocity = (direction * orbit.distance / FLIGHT_TIME + lift).clamp_length_max(400.0);
        let ball = BodyDef::new(self.next_ball_id, Shape::sphere(radius)).made_of("steel");
        self.next_ball_id -= 1;
        self.stage.world.spawn(ball.at(orbit.eye() + 4.0 * radius * direction).moving(velocity)).map(drop)
    }

    fn advance(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        self.frame_time += 0.1 * (elapsed - self.frame_time);
        if !self.paused {
            let simulated = self.stage.advance(elapsed)? as f32 * self.stage.world.settings().step_time();
            self.pace += (simulated - self.pace * elapsed) / elapsed.max(0.5);
        }
        self.shot.blend = if self.paused { 1.0 } else { self.stage.world.interpolation() };
        self.stage.poll().map(drop)
    }
}

fn shortcuts(input: &egui::InputState) -> Option<Action> {
    let keys = [(egui::Key::Space, Action::TogglePause), (egui::Key::N, Action::Step), (egui::Key::R, Action::Reset)];
    keys.into_iter().find(|(key, _)| input.key_pressed(*key)).map(|(_, action)| action)
}

impl eframe::App for Viewer {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let typed = ui.input(shortcuts).filter(|_| !ui.ctx().egui_wants_keyboard_input());
        let pressed =
            egui::Panel::left("controls").exact_size(250.0).resizable(false).show(ui, |ui| panel::show(ui, self)).inner;
        let mut outcome = typed.or(pressed).map_or(Ok(()), |action| self.act(action)).and_then(|()| self.advance());
        let central =
            egui::CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.stage.world, &mut self.shot));
        if let Some(action) = central.inner {
            outcome = outcome.and(self.act(action));
        }
        if let Err(error) = outcome {
            self.error = Some(error.to_string());
            self.paused = true;
        }
        if !self.paused {
            ui.ctx().request_repaint();
        }
    }
}
