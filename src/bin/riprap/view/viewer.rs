//! The viewer's state, its frame, and what its controls do.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use eframe::egui::{self, PointerButton};
use riprap::{Gpu, Result, World};

use super::{
    panels::{self, Panels, Tab},
    playback::Playback,
    selection::{Inspection, Selection},
    tools::{Grip, Keys, Ray, Tool, Toolbox},
    viewport::Viewport,
};
use crate::{
    picture::{Orbit, Overlay, Painter, Quality, Shot},
    source::Subject,
};

/// How often an idle window looks at its scene's file.
const WATCH_PERIOD: Duration = Duration::from_millis(400);
/// An inspection waits this many times as long as it took before it is made again, so that the world stays smooth.
const INSPECTION_REST: u32 = 8;
/// The half width of an outline, as a share of the camera's distance.
const LINE_SHARE: f32 = 0.0009;
/// From what is framed, in m.
const FRAMING_DISTANCE: f32 = 12.0;

type Change = Box<dyn FnOnce(&mut World) -> Result<()>>;

pub enum Action {
    TogglePause,
    Step,
    Seek(u64),
    /// By that many steps.
    Back(u64),
    /// Opens the file again, or if that fails starts what was open again.
    Reset,
    Reload,
    Open(PathBuf),
    WriteSave(PathBuf),
    WriteRecording(PathBuf),
    Take(Tool),
    Select(Option<Selection>),
    /// Looks at the selection, or without one goes back to the scene's camera.
    Frame,
    SetQuality(Quality),
    Change(Change),
}

impl Action {
    pub fn change(change: impl FnOnce(&mut World) -> Result<()> + 'static) -> Self {
        Self::Change(Box::new(change))
    }
}

pub struct Viewer {
    gpu: Gpu,
    subject: Subject,
    pub playback: Playback,
    pub shot: Shot,
    pub viewport: Viewport,
    pub toolbox: Toolbox,
    pub panels: Panels,
    pub inspection: Option<Inspection>,
    /// The step and the time after which that is made again.
    inspected: (Option<u64>, Instant),
    /// Whether the camera is on the scene's tour.
    is_touring: bool,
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
    last_frame: Instant,
    /// What the picture was last drawn from; see [`Playback::jumps`].
    drawn_jumps: Option<u64>,
}

impl Viewer {
    pub fn new(context: &egui::Context, gpu: Gpu, subject: Subject) -> Result<Self> {
        context.set_theme(egui::Theme::Dark);
        let playback = Playback::open(&subject, &gpu)?;
        Ok(Self {
            shot: Shot::through(playback.tour.camera_at(0.0)),
            viewport: Viewport::new(&gpu),
            gpu,
            subject,
            playback,
            toolbox: Toolbox::default(),
            panels: Panels::default(),
            inspection: None,
            inspected: (None, Instant::now()),
            is_touring: true,
            speed: 1.0,
            wave_budget: None,
            notice: String::new(),
            error: None,
            frame_time: 0.0,
            pace: 1.0,
            last_frame: Instant::now(),
            drawn_jumps: None,
        })
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        let mut actions = panels::show(ui, self);
        actions.extend(self.playback.has_file_changed().then_some(Action::Reload));
        let is_acting = !actions.is_empty();
        for action in actions {
            let outcome = self.act(action);
            self.report(outcome);
        }
        let mouse = egui::CentralPanel::no_frame().show(ui, |ui| self.viewport.place(ui)).inner;
        let used = self.use_tools(ui, &mouse);
        self.report(used);
        if let Err(error) = self.advance().and_then(|()| self.draw(ui.pixels_per_point())) {
            (self.error, self.playback.is_paused, self.playback.goal) = (Some(error.to_string()), true, None);
        }
        panels::captions(ui, self);

        let is_stale = self.inspection.is_some() && self.inspected.0 != Some(self.playback.stage.world.step_count());
        let is_moving = !self.playback.is_paused || self.playback.goal.is_some() || self.viewport.painter.is_behind();
        let is_busy = is_moving || is_stale || is_acting || mouse.clicked();
        ui.ctx().request_repaint_after(if is_busy { Duration::ZERO } else { WATCH_PERIOD });
    }

    fn report(&mut self, outcome: Result<()>) {
        self.error = outcome.err().map(|error| error.to_string()).or(self.error.take());
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let playback = &mut self.playback;
        match action {
            Action::TogglePause => playback.is_paused = !playback.is_paused,
            Action::Step if playback.goal.is_some() => playback.seek(playback.position() + 1)?,
            Action::Step => {
                playback.is_paused = true;
                playback.step()?;
            }
            Action::Seek(step) => {
                self.let_go()?;
                self.playback.seek(step)?;
            }
            Action::Back(steps) => self.act(Action::Seek(self.playback.position().saturating_sub(steps)))?,
            Action::Reload => self.open(self.subject.clone())?,
            Action::Reset => {
                if let Err(error) = self.act(Action::Reload) {
                    self.play(self.playback.restarted()?);
                    return Err(error);
                }
            }
            Action::Open(path) => {
                self.open(Subject { scene: Some(path), ..self.subject.clone() })?;
                self.is_touring = true;
            }
            Action::WriteSave(path) => {
                playback.stage.world.save_blocking()?.write(&path)?;
                self.notice = format!("Wrote {}", path.display());
            }
            Action::WriteRecording(path) => {
                // A world that has failed gives no hash, and its recording is still wanted.
                _ = playback.stage.world.hash_blocking();
                playback.stage.recording().map_or(Ok(()), |recording| recording.write(&path))?;
                self.notice = format!("Wrote {}", path.display());
            }
            Action::Take(tool) => {
                (self.toolbox.tool, self.notice) = (tool, String::new());
                self.let_go()?;
            }
            Action::Select(selection) => self.select(selection)?,
            Action::Frame => {
                let position = self.inspection.as_ref().and_then(|inspection| inspection.position);
                self.is_touring = position.is_none();
                self.shot.orbit.target = position.unwrap_or(self.shot.orbit.target);
                self.shot.orbit.distance = self.shot.orbit.distance.min(FRAMING_DISTANCE);
            }
            Action::SetQuality(quality) => self.viewport.painter = Painter::new(&self.gpu, quality, [1; 2].into()),
            Action::Change(change) => {
                self.inspected.0 = None;
                change(playback.take_over()?)?;
            }
        }
        Ok(())
    }

    /// What was open stays so if this fails.
    fn open(&mut self, subject: Subject) -> Result<()> {
        self.play(Playback::open(&subject, &self.gpu)?);
        self.subject = subject;
        Ok(())
    }

    fn play(&mut self, playback: Playback) {
        let old = std::mem::replace(&mut self.playback, playback);
        (self.playback.is_paused, self.playback.log) = (old.is_paused, old.log.emptied());
        self.last_frame = Instant::now();
        (self.error, self.notice, self.inspection, self.drawn_jumps) = Default::default();
        (self.toolbox.steered, self.toolbox.grip) = (None, None);
    }

    fn let_go(&mut self) -> Result<()> {
        self.toolbox.grip = None;
        self.toolbox.steered.take().map_or(Ok(()), |steered| steered.stop(self.playback.take_over()?))
    }

    fn select(&mut self, selection: Option<Selection>) -> Result<()> {
        self.panels.tab = selection.map(|_| Tab::Inspect).or(self.panels.tab);
        self.inspect(selection)
    }

    fn inspect(&mut self, selection: Option<Selection>) -> Result<()> {
        let (started, world) = (Instant::now(), &mut self.playback.stage.world);
        self.inspection = None;
        self.inspection = selection.map(|own| own.inspect(world, LINE_SHARE * self.shot.orbit.distance)).transpose()?;
        self.inspected = (Some(world.step_count()), Instant::now() + INSPECTION_REST * started.elapsed());
        Ok(())
    }

    fn use_tools(&mut self, ui: &egui::Ui, mouse: &egui::Response) -> Result<()> {
        let ray_at = |point: Option<egui::Pos2>| point.map(|point| self.viewport.ray_through(&self.shot.orbit, point));
        let (pointed, pressed) =
            (ray_at(mouse.interact_pointer_pos()), ray_at(ui.input(|input| input.pointer.press_origin())));
        if let Some(ray) =
            pressed.filter(|_| self.toolbox.tool == Tool::Drag && mouse.drag_started_by(PointerButton::Primary))
        {
            self.toolbox.grip = Grip::along(&mut self.playback.stage.world, ray)?;
        }
        self.toolbox.grip.take_if(|_| !mouse.dragged_by(PointerButton::Primary));
        match self.toolbox.grip.as_ref().zip(pointed) {
            Some((grip, ray)) => {
                self.is_touring = false;
                grip.pull(self.playback.take_over()?, ray)?;
            }
            None => self.is_touring &= !self.viewport.move_camera(ui, mouse, &mut self.shot.orbit),
        }
        let keys = if ui.ctx().egui_wants_keyboard_input() { Keys::default() } else { ui.input(Keys::of) };
        match pointed.filter(|_| mouse.clicked()).map_or(Ok(()), |ray| self.click(ray)).and_then(|()| self.steer(&keys))
        {
            Err(error) if error.is_bad_input() => self.notice = error.to_string(),
            outcome => outcome?,
        }
        Ok(())
    }

    fn click(&mut self, ray: Ray) -> Result<()> {
        if matches!(self.toolbox.tool, Tool::Select | Tool::Drag) {
            let found = Selection::along(&mut self.playback.stage.world, ray, self.shot.overlay == Overlay::Cubes)?;
            return self.select(found);
        }
        self.notice = self.toolbox.click(&mut self.playback, &mut self.shot.orbit, ray)?;
        self.inspected.0 = None;
        let driven = self.toolbox.steered.as_ref().filter(|_| self.toolbox.tool == Tool::Drive).map(|own| own.id);
        driven.map_or(Ok(()), |id| self.select(Some(Selection::Thing(id))))
    }

    fn steer(&mut self, keys: &Keys) -> Result<()> {
        let Some(steered) = &mut self.toolbox.steered else { return Ok(()) };
        self.is_touring = false;
        steered.steer(self.playback.take_over()?, keys, &mut self.shot.orbit, self.frame_time)
    }

    fn advance(&mut self) -> Result<()> {
        let has_blasts = || {
            self.playback.source.scene().is_some_and(|scene| scene.timeline.iter().any(|entry| entry.blast.is_some()))
        };
        if self.wave_budget.is_none() && (self.toolbox.tool == Tool::Blast || has_blasts()) {
            self.wave_budget = Some(World::suggest_wave_budget_blocking(&self.gpu, None)?);
        }
        self.playback.fit_wave_budget(self.wave_budget.unwrap_or(u32::MAX), self.speed)?;
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let simulated = self.playback.advance(elapsed * self.speed)?;
        if !self.playback.is_paused {
            self.frame_time += 0.1 * (elapsed - self.frame_time);
            self.pace += (simulated - self.pace * elapsed) / elapsed.max(0.5);
        }
        self.playback.warning.take().into_iter().for_each(|warning| self.notice = warning);
        let (step, due) = self.inspected;
        if step != Some(self.playback.stage.world.step_count()) && (Instant::now() >= due || self.playback.is_paused) {
            self.inspect(self.inspection.as_ref().map(|inspection| inspection.of))?;
        }
        Ok(())
    }

    fn draw(&mut self, pixels_per_point: f32) -> Result<()> {
        let Playback { stage, tour, is_paused, jumps, .. } = &mut self.playback;
        if self.drawn_jumps.replace(*jumps) != Some(*jumps) {
            self.viewport.painter.forget_world();
        }
        self.shot.blend = if *is_paused { 1.0 } else { stage.world.interpolation() };
        if self.is_touring {
            self.shot.orbit =
                Orbit::looking(tour.camera_at(stage.world.step_count() as f64 + f64::from(self.shot.blend)));
        }
        self.shot.pins = self.inspection.as_ref().map_or(Vec::new(), |inspection| inspection.outline.clone());
        self.viewport.draw(&mut stage.world, &self.shot, pixels_per_point)
    }
}
