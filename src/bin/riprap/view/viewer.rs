//! The viewer's state, and what its controls do.

use std::{path::Path, time::Instant};

use eframe::{egui, egui_wgpu::RenderState};
use riprap::{Gpu, Quake, Result, Settings, Timing, WaterDef, Wind, World, glam::Vec3, scene::Scene};

use super::{
    driving::{self, Keys},
    panel,
    tools::{Gear, Tool},
    viewport::Viewport,
};
use crate::{
    output,
    picture::{Orbit, Overlay, Shot},
    stage::{Source, Stage},
};

/// What the tools make takes ids from here down, far from any that a scene is likely to use.
const FIRST_ID: u64 = i64::MAX as u64;
const LEAST_WAVE_BUDGET: f32 = 10_000.0;

pub enum Action {
    TogglePause,
    Step,
    Reset,
    Open(usize),
    Blow(Wind),
    Shake,
    Flood(WaterDef),
    Drain(u64),
    /// Along this ray from the eye.
    Click(Vec3),
}

pub struct Viewer {
    gpu: Gpu,
    pub sources: Vec<Source>,
    pub current: usize,
    pub stage: Stage,
    pub shot: Shot,
    pub paused: bool,
    pub tool: Tool,
    pub gear: Gear,
    /// The vehicle that the keys drive.
    pub driven: Option<u64>,
    /// A share of real time.
    pub speed: f32,
    /// The adapter's, once a blast has needed it.
    wave_budget: Option<u32>,
    /// What the last click or the last warning had to say.
    pub notice: String,
    pub error: Option<String>,
    /// Smoothed, in s.
    pub frame_time: f32,
    /// Smoothed simulated time per second.
    pub pace: f32,
    viewport: Viewport,
    last_frame: Instant,
    next_id: u64,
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
        let shot = Shot {
            orbit: Orbit::framing(&source.scene),
            blend: 1.0,
            tint_sleepers: false,
            overlay: Overlay::Materials,
            storey: 0,
        };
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
            tool: Tool::Throw,
            gear: Gear::default(),
            driven: None,
            speed: 1.0,
            wave_budget: None,
            notice: String::new(),
            error: None,
            frame_time: 0.0,
            pace: 1.0,
            last_frame: Instant::now(),
            next_id: FIRST_ID,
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
            Action::Blow(wind) => self.stage.world.set_wind(wind)?,
            Action::Flood(water) => self.stage.world.set_water(water)?,
            Action::Drain(id) => self.stage.world.remove_water(id)?,
            Action::Shake => self.stage.world.shake(Quake::default())?,
            Action::Click(ray) if self.tool == Tool::Drive => {
                self.driven = driving::pick(&mut self.stage.world, &self.shot.orbit, ray)?;
            }
            Action::Click(ray) => {
                self.next_id -= 1;
                self.notice =
                    match self.tool.apply(&mut self.stage.world, &self.shot.orbit, ray, self.next_id, &self.gear) {
                        Err(error) if error.is_bad_input() => error.to_string(),
                        outcome => outcome?,
                    };
            }
        }
        Ok(())
    }

    fn load(&mut self, index: usize) -> Result<()> {
        self.stage = timed_stage(&self.sources[index], &self.gpu)?;
        self.viewport.painter.forget_world();
        self.current = index;
        (self.error, self.notice, self.driven) = Default::default();
        self.last_frame = Instant::now();
        Ok(())
    }

    /// A scene's own budget counts only where the adapter can afford it. Slow motion also slows the wave within a step.
    fn fit_wave_budget(&mut self) -> Result<()> {
        let scene = &self.sources[self.current].scene;
        if self.wave_budget.is_none()
            && (self.tool == Tool::Blast || scene.timeline.iter().any(|entry| entry.blast.is_some()))
        {
            self.wave_budget = Some(World::suggest_wave_budget_blocking(&self.gpu, None)?);
        }
        let Some(affordable) = self.wave_budget else { return Ok(()) };
        let wanted = (scene.settings.wave_budget as f32 * self.speed).max(LEAST_WAVE_BUDGET) as u32;
        let settings = Settings { wave_budget: affordable.min(wanted), ..*self.stage.world.settings() };
        if settings == *self.stage.world.settings() { Ok(()) } else { self.stage.world.set_settings(settings) }
    }

    fn drive(&mut self, keys: &Keys) -> Result<()> {
        let Some(id) = self.driven.filter(|_| self.tool == Tool::Drive) else { return Ok(()) };
        match driving::drive(&mut self.stage.world, id, keys, &mut self.shot.orbit, self.frame_time) {
            Err(error) if error.is_bad_input() => self.notice = error.to_string(),
            outcome => outcome?,
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        self.fit_wave_budget()?;
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        self.frame_time += 0.1 * (elapsed - self.frame_time);
        if !self.paused {
            let simulated = self.stage.advance(elapsed * self.speed)? as f32 * self.stage.world.settings().step_time();
            self.pace += (simulated - self.pace * elapsed) / elapsed.max(0.5);
        }
        self.shot.blend = if self.paused { 1.0 } else { self.stage.world.interpolation() };
        self.stage.poll()?.iter().filter_map(output::warning).for_each(|warning| self.notice = warning);
        Ok(())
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
        let keys = if ui.ctx().egui_wants_keyboard_input() { Keys::default() } else { ui.input(Keys::of) };
        outcome = outcome.and_then(|()| self.drive(&keys));
        let central =
            egui::CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, &mut self.stage.world, &mut self.shot));
        let was_clicked = matches!(central.inner, Ok(Some(_)));
        outcome = outcome.and(central.inner.and_then(|clicked| clicked.map_or(Ok(()), |action| self.act(action))));
        if let Err(error) = outcome {
            self.error = Some(error.to_string());
            self.paused = true;
        }
        if !self.paused || was_clicked || self.viewport.painter.is_behind() {
            ui.ctx().request_repaint();
        }
    }
}
