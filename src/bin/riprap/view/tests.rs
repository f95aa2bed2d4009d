//! The viewer, driven as a user would, without a window.

use std::{fs, path::Path, sync::LazyLock};

use clap::ValueEnum;
use eframe::egui::{self, Key, Modifiers, Pos2};
use egui_kittest::{Harness, kittest::Queryable};
use riprap::{Gpu, World, glam::Vec3};
use tempfile::TempDir;

use super::{selection::Selection, viewer::Viewer};
use crate::{picture::Overlay, source::Subject};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(None).unwrap());

/// A crate, a post of two blocks, a truck with a cart, and an item on a shelf that goes after step 30.
const SCENE: &str = r#"{
  "description": "A yard.",
  "camera": {"eye": [0, 7, 14], "target": [0, 1, 0]},
  "bodies": [
    {"id": 1, "motion": "fixed", "shape": {"box": {"half_extents": [50, 1, 50]}}, "position": [0, -1, 0]},
    {"id": 2, "shape": {"box": {"half_extents": [0.5, 0.5, 0.5]}}, "position": [0, 0.5, 3]},
    {"id": 3, "motion": "fixed", "shape": {"box": {"half_extents": [1, 0.1, 1]}}, "position": [4, 4, 0]}
  ],
  "structures": [{"id": 10, "elements": [
    {"id": 11, "half_extents": [0.5, 0.5, 0.5], "position": [-4, 0.5, 0], "material": "concrete", "anchored": true},
    {"id": 12, "half_extents": [0.5, 0.5, 0.5], "position": [-4, 1.5, 0], "material": "concrete"}]}],
  "vehicles": [{"id": 20, "data": "Truck", "plan": ["OBBW", "OBBW"], "position": [-2, 0.77, -4],
    "cargo": [{"id": 21, "data": "Cart", "plan": ["F"]}]}],
  "items": [{"id": 30, "shape": {"box": {"half_extents": [0.3, 0.3, 0.3]}}, "position": [4, 4.4, 0], "data": "a letter"}],
  "timeline": [{"step": 30, "remove": {"id": 3}}]
}"#;
const CRATE: Vec3 = Vec3::new(0.0, 0.5, 3.5);
const POST: Vec3 = Vec3::new(-4.0, 1.5, 0.5);
const OPEN_GROUND: Vec3 = Vec3::new(4.0, 0.0, 5.0);

struct User {
    harness: Harness<'static, Option<Viewer>>,
    folder: TempDir,
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl User {
    /// Paused, so that time passes only by steps.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scene = folder.path().join("yard.json");
        fs::write(&scene, SCENE).unwrap();
        let show =
            |ui: &mut egui::Ui, viewer: &mut Option<Viewer>| viewer.iter_mut().for_each(|viewer| viewer.show(ui));
        let mut harness = Harness::builder().with_size([900.0, 480.0]).with_step_dt(0.02).build_ui_state(show, None);
        let mut viewer = Viewer::new(&harness.ctx, GPU.clone(), Subject { scene: Some(scene), pieces: None }).unwrap();
        viewer.playback.is_paused = true;
        *harness.state_mut() = Some(viewer);
        harness.run_steps(2);
        Self { harness, folder }
    }

    fn viewer(&mut self) -> &mut Viewer {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn world(&mut self) -> &mut World {
        &mut self.viewer().playback.stage.world
    }

    fn position(&mut self, id: u64) -> Vec3 {
        let body = self.world().find(id).unwrap();
        self.world().body_blocking(body).unwrap().position
    }

    fn hash(&mut self) -> u64 {
        self.world().hash_blocking().unwrap()
    }

    fn run(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.viewer().playback.step().unwrap());
        self.settle()
    }

    fn settle(&mut self) -> &mut Self {
        self.harness.run_steps(2);
        while self.viewer().playback.goal.is_some() {
            self.harness.step();
        }
        self
    }

    fn key(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.settle()
    }

    fn press(&mut self, label: &str) -> &mut Self {
        self.harness.get_all_by_label_contains(label).next().unwrap().click();
        self.settle()
    }

    fn sees(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn on_screen(&mut self, point: Vec3) -> Pos2 {
        let (area, orbit) = (self.viewer().viewport.area, self.viewer().shot.orbit);
        let seen = orbit.world_to_clip(area.aspect_ratio()).project_point3(point);
        area.center() + egui::vec2(seen.x, -seen.y) * area.size() / 2.0
    }

    fn button_at(&mut self, point: Vec3, pressed: bool) {
        let pos = self.on_screen(point);
        self.harness.event(egui::Event::PointerMoved(pos));
        self.harness.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    fn click(&mut self, point: Vec3) -> &mut Self {
        [true, false].into_iter().for_each(|pressed| self.button_at(point, pressed));
        self.settle()
    }

    fn choose(&mut self, command: Key, name: &str) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, command);
        self.settle().harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(name.to_owned()));
        self.key(Key::Enter)
    }

    fn drop_file(&mut self, name: &str) -> &mut Self {
        let file = Dropped(self.folder.path().join(name));
        self.harness.input_mut().dropped_files.push(std::sync::Arc::new(file));
        self.settle()
    }
}

#[test]
fn tools_throw_build_remove_and_drag() {
    let mut user = User::new();
    let bodies = user.world().body_count();
    assert_eq!(user.click(OPEN_GROUND).world().body_count(), bodies + 1);
    assert_eq!(user.press("Build").click(POST).click(Vec3::new(-3.0, 0.0, 6.0)).world().element_count(), 4);
    assert!(user.key(Key::Num6).click(Vec3::new(4.0, 4.4, 0.3)).world().item(30).is_none());

    user.key(Key::R).key(Key::Num2).button_at(CRATE, true);
    let higher = user.on_screen(CRATE + Vec3::Y * 2.0);
    user.harness.event(egui::Event::PointerMoved(higher));
    (0..6).for_each(|_| _ = user.settle().run(4));
    assert!((user.position(2).y - 2.3).abs() < 0.4, "{}", user.position(2));
}

#[test]
fn keys_drive_a_vehicle_and_walk_a_character() {
    let mut user = User::new();
    user.key(Key::Num7).click(Vec3::new(0.0, 0.85, -3.0));
    assert!(user.sees("Vehicle 20") && user.sees("Cart: 60 kg"));
    user.harness.key_down(Key::W);
    assert!(user.settle().run(30).position(20).x > -1.6);
    user.harness.key_up(Key::W);

    user.key(Key::Num8).key(Key::Escape).key(Key::F).click(OPEN_GROUND);
    assert_eq!(user.world().vehicle(20).unwrap().controls.brake, 1.0);
    let walker = user.viewer().toolbox.steered.as_ref().unwrap().id;
    user.harness.key_down(Key::D);
    assert!(user.settle().run(45).position(walker).x > OPEN_GROUND.x + 1.0);
}

#[test]
fn inspector_goes_from_an_element_to_its_bond_and_from_an_event_to_a_cube_and_its_item() {
    let mut user = User::new();
    assert!(user.key(Key::Num1).click(POST).sees("Element 12"));
    // The block weighs 2,400 kg.
    assert!(user.press("to 11").sees("Bond") && user.sees("23.54"));

    user.run(40).press("Events");
    assert!(user.sees("removed: id 3") && user.sees("cube_formed"));
    user.harness.get_by_label("Filter").focus();
    user.harness.get_by_label("Filter").type_text("cube");
    assert!(!user.settle().sees("removed: id 3"));
    assert!(user.press("cube_formed").sees("Cube #") && user.press("30: 1").sees("a letter"));
    assert_eq!(user.viewer().inspection.as_ref().unwrap().of, Selection::Thing(30));
}

#[test]
fn timeline_scrubs_back_replays_exactly_and_branches_at_a_change() {
    let mut user = User::new();
    let early = user.run(10).hash();
    let middle = user.click(CRATE).run(60).hash();
    let last = user.press("Settings").press("Bodies sleep").run(1).hash();
    assert_eq!(user.key(Key::P).hash(), middle);
    assert_eq!(user.key(Key::Backspace).hash(), early);
    assert!(user.sees("Replaying") && user.world().settings().sleep);
    assert_eq!(user.run(61).hash(), last);
    assert!(!user.sees("Replaying") && !user.sees("hash"));

    user.key(Key::Backspace).key(Key::Num6).click(CRATE);
    assert_eq!(user.viewer().playback.span(), 0..11);
    let branched = user.run(55).hash();
    assert!(user.world().find(3).is_none(), "the scene's timeline must go on");
    assert_eq!(user.key(Key::Backspace).run(60).hash(), branched);
}

#[test]
fn saves_and_recordings_are_written_and_opened_and_no_file_is_replaced_unasked() {
    let mut user = User::new();
    let hash = user.click(CRATE).run(8).hash();
    user.choose(Key::S, "now.save").choose(Key::E, "bug").choose(Key::S, "yard.json");
    assert!(user.sees("Replace") && fs::read_to_string(user.folder.path().join("yard.json")).unwrap() == SCENE);
    assert_eq!(user.press("Cancel").run(1).choose(Key::O, "now.save").hash(), hash);
    assert_eq!(user.drop_file("bug").world().step_count(), 0);
    assert_eq!(user.run(8).hash(), hash);
    assert!(user.drop_file("missing.vox").sees("missing.vox") && user.hash() == hash);
}

#[test]
fn changed_scene_reloads_and_a_broken_one_leaves_the_old() {
    let mut user = User::new();
    let (file, hash) = (user.folder.path().join("yard.json"), user.run(3).hash());
    fs::write(&file, SCENE.replace("[50, 1, 50]", "[50, -1, 50]")).unwrap();
    assert!(user.settle().sees("bodies[0].shape") && user.hash() == hash);
    fs::write(&file, SCENE.replace("A yard.", "A mended yard.")).unwrap();
    assert!(user.settle().sees("A mended yard.") && !user.sees("bodies[0].shape"));
    assert_eq!(user.world().step_count(), 0);
}

#[test]
fn every_overlay_and_size_is_drawn() {
    let mut user = User::new();
    let picture = |user: &mut User| user.viewer().viewport.painter.read_blocking().unwrap();
    let plain = picture(user.run(40));
    for overlay in [
        Overlay::Contacts,
        Overlay::Islands,
        Overlay::Sleep,
        Overlay::Bounds,
        Overlay::Load,
        Overlay::Bonds,
        Overlay::Cubes,
    ] {
        user.harness.get_by_label(overlay.to_possible_value().unwrap().get_name()).click();
        while user.settle().viewer().viewport.painter.is_behind() {}
        assert!(picture(&mut user) != plain, "{:?}", overlay.to_possible_value());
    }
    assert!(user.press("Plots").sees("GPU memory"));
    user.harness.set_size(egui::vec2(1.0, 1.0));
    assert_eq!(picture(user.settle()).height(), 1);
    user.harness.set_size(egui::vec2(700.0, 400.0)).set_pixels_per_point(2.0);
    let width = picture(user.settle()).width() as f32;
    assert!(width > 1.5 * user.viewer().viewport.area.width() && user.viewer().error.is_none());
}

#[test]
fn every_press_within_a_slow_frame_counts_and_a_held_key_does_not_pile_up() {
    let mut user = User::new();
    let event =
        |key, pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
    let presses = [Key::N, Key::N, Key::N, Key::N, Key::P, Key::P, Key::N];
    user.harness.input_mut().events.extend(presses.into_iter().flat_map(|key| [event(key, true), event(key, false)]));
    user.harness.step();
    assert_eq!((user.viewer().playback.position(), user.viewer().playback.span()), (3, 0..4));
    user.run(1).harness.input_mut().events.extend(vec![event(Key::N, true); 20]);
    let before = user.viewer().playback.position();
    user.harness.step();
    assert_eq!(user.viewer().playback.position(), before + 2);
}

#[test]
fn clicks_in_vain_keep_the_future_and_the_log_is_whole_after_a_jump_ahead() {
    let mut user = User::new();
    user.run(70).key(Key::Backspace).press("Events");
    assert!(!user.sees("removed: id 3"));
    for tool in [Key::Num6, Key::Num7, Key::Num9, Key::K, Key::I] {
        assert_eq!(user.key(tool).click(OPEN_GROUND).viewer().playback.span(), 0..70);
    }
    user.viewer().playback.seek(68).unwrap();
    assert!(user.settle().sees("removed: id 3"));
}

#[test]
fn reset_restarts_the_old_scene_while_its_file_is_broken() {
    let mut user = User::new();
    fs::write(user.run(3).folder.path().join("yard.json"), "{").unwrap();
    assert_eq!(user.settle().world().step_count(), 3);
    assert_eq!(user.key(Key::R).world().step_count(), 0);
    assert!(user.sees("yard.json"));
}
