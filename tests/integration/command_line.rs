//! The `riprap` program, driven from outside.

use std::{
    fs,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

const SCENE: &str = r#"{
  "bodies": [
    {"id": 1, "motion": "fixed", "shape": {"box": {"half_extents": [5, 1, 5]}}, "position": [0, -1, 0]},
    {"id": 2, "shape": {"sphere": {"radius": 0.5}}, "position": [0, 1, 0], "material": {"color": [255, 0, 0]}}
  ]
}"#;

struct Folder(TempDir);

impl Folder {
    fn with_scene(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.json"), scene).unwrap();
        Self(folder)
    }

    fn launch(&self, arguments: &str, environment: &[(&str, &str)]) -> Output {
        // A bundle runs far from where it was built.
        let program = std::env::var_os("CARGO_BIN_EXE_riprap").unwrap_or(env!("CARGO_BIN_EXE_riprap").into());
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).envs(environment.iter().copied()).current_dir(&self.0).output().unwrap()
    }

    /// The exit code, then all that was printed.
    fn riprap_with(&self, arguments: &str, environment: &[(&str, &str)]) -> (i32, String) {
        let output = self.launch(arguments, environment);
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    /// Standard output alone, as drivers write warnings to standard error.
    fn succeed(&self, arguments: &str) -> String {
        let output = self.launch(arguments, &[]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }
}

#[test]
fn run_reports_frames_and_events_from_a_file_saved_on_windows() {
    let folder = Folder::with_scene(&format!("\u{feff}{}", SCENE.replace('\n', "\r\n")));
    folder.succeed("run scene.json --steps 70 --every 30 --warmup 5 --report out.json");
    let report = folder.json("out.json");
    let frames = report["frames"].as_array().unwrap();
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame["step"].as_u64().unwrap())), [30, 60, 70]);
    let ball = &frames[2]["bodies"][1];
    assert!(ball["asleep"] == true && (ball["position"][1].as_f64().unwrap() - 0.5).abs() < 0.002);
    assert!(report["events"][0]["kind"] == "impact" && report["ms_per_step"].as_f64().unwrap() > 0.0);
}

#[test]
fn resumed_run_ends_like_an_unbroken_one() {
    let folder = Folder::with_scene(include_str!("../fixtures/format-1.json"));
    folder.succeed("run scene.json --steps 15 --save half.save");
    folder.succeed("run scene.json --steps 25 --resume half.save --report resumed.json");
    folder.succeed("run scene.json --steps 40 --report whole.json");
    assert_eq!(folder.json("resumed.json")["frames"], folder.json("whole.json")["frames"]);
    let (code, printed) = folder.riprap_with("run scene.json --resume scene.json", &[]);
    assert!(code == 2 && printed.contains("not a riprap save"), "{code}, {printed}");
}

#[test]
fn run_until_settled_saves_the_ruins_of_a_blast() {
    let more = r#"], "gauges": [{"id": 3, "position": [3, 1, 0]}],
      "timeline": [{"step": 90, "blast": {"position": [1, 0, 0], "radius": 2}}]"#;
    let folder = Folder::with_scene(
        &SCENE.replace("\n  ]", more).replace(r#""color""#, r#""rolling_resistance": 0.2, "color""#),
    );
    folder.succeed("run scene.json --until-settled --every 7 --report out.json --save ruins.save");
    folder.succeed("run scene.json --steps 1 --resume ruins.save --report later.json");
    let (report, later) = (folder.json("out.json"), folder.json("later.json"));
    assert!(report["settled"] == true && report["gauges"][0]["peak_overpressure"].as_f64().unwrap() > 1000.0);
    let (step, ball) = (later["frames"][0]["step"].as_u64().unwrap(), &later["frames"][0]["bodies"][1]);
    assert!((120..600).contains(&step) && ball["asleep"] == true && ball["position"][0].as_f64().unwrap() < 0.0);
}

#[test]
fn bad_input_exits_with_2_and_keeps_the_old_report() {
    let folder = Folder::with_scene(&SCENE.replace("0.5}", "-1}"));
    fs::write(folder.0.path().join("out.json"), "old").unwrap();
    let cases = [
        (
            "run scene.json --report out.json",
            "scene.json: bodies[1].shape.sphere.radius: must be greater than 0, got -1",
        ),
        ("run missing.json", "missing.json"),
        ("run bilding", "building"),
        ("run building --report nowhere/out.json", "nowhere/out.json"),
        ("run building --steps 5 --warmup 5", "--warmup"),
        ("run building --adapter abacus", "abacus"),
        ("render --out picture.bmp", "--out"),
    ];
    for (arguments, words) in cases {
        let (code, printed) = folder.riprap_with(arguments, &[]);
        assert!(code == 2 && printed.contains(words), "{arguments}: {code}, {printed}");
    }
    assert_eq!((folder.read("out.json"), fs::read_dir(&folder.0).unwrap().count()), (b"old".to_vec(), 2));
}

#[test]
fn render_draws_the_body_in_its_colour_with_a_shadow() {
    let folder = Folder::with_scene(SCENE);
    folder.succeed("render scene.json --steps 40 --size 96x96 --eye 0,5,0.01 --target 0,0,0 --out picture.PNG");
    let picture = image::load_from_memory(&folder.read("picture.PNG")).unwrap().into_rgb8();
    let [red, green, _] = picture[(48, 48)].0;
    assert!(red > 150 && green < 90, "the middle is {red}, {green}");
    let lit = picture[(4, 90)].0[1];
    assert!(picture.pixels().filter(|pixel| pixel[0] < pixel[2] + 10 && pixel[1] < lit - 40).count() > 50, "no shadow");
}

#[test]
fn render_writes_a_gif_with_a_frame_every_so_many_steps() {
    use image::AnimationDecoder;

    let folder = Folder::with_scene(SCENE);
    folder.succeed("render scene.json --steps 20 --every 10 --size 48x32 --out film.gif");
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(folder.read("film.gif"))).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 3);
    assert_ne!(frames[0].buffer(), frames[2].buffer());
}

#[test]
fn bench_prints_json_for_each_size() {
    let printed = Folder::with_scene(SCENE).succeed("bench pyramids --sizes 55,110 --steps 3 --warmup 1 --json");
    let results = &serde_json::from_str::<Value>(&printed).unwrap()["results"];
    assert_eq!([&results[0]["bodies"], &results[1]["bodies"]], [56, 111]);
    assert!(results[1]["wall_ms"]["p99"].as_f64() >= results[1]["wall_ms"]["median"].as_f64());
}

#[test]
fn without_an_adapter_the_program_says_what_to_install() {
    let (code, printed) = Folder::with_scene(SCENE).riprap_with("view", &[("WGPU_BACKEND", "webgpu")]);
    assert!(code == 1 && printed.contains("mesa-vulkan-drivers"), "{code}, {printed}");
}

#[test]
fn recording_replays_without_its_scene_and_a_save_runs_by_itself() {
    let folder = Folder::with_scene(&SCENE.replacen(
        '{',
        r#"{"timeline": [{"step": 5, "impulse": {"id": 2, "impulse": [900, 0, 0]}}],"#,
        1,
    ));
    let hash = |printed: String| printed.split("hash ").nth(1).unwrap()[..16].to_owned();
    let recorded = hash(folder.succeed("run scene.json --steps 20 --record bug --save END.SAVE"));
    let longer = hash(folder.succeed("run scene.json --steps 25"));
    fs::remove_file(folder.0.path().join("scene.json")).unwrap();
    assert_eq!(hash(folder.succeed("run bug")), recorded);
    let early = hash(folder.succeed("run bug --steps 8 --record start --save middle"));
    assert_eq!(
        [folder.succeed("run start"), folder.succeed("run bug --resume middle")].map(hash),
        [early, recorded.clone()]
    );
    assert_eq!(hash(folder.succeed("run END.SAVE --steps 5")), longer);

    fs::write(folder.0.path().join("cut"), &folder.read("bug")[..500]).unwrap();
    let (code, printed) = folder.riprap_with("run cut", &[]);
    assert!(code == 2 && printed.contains("cut: the recording cannot be used: it is cut off"), "{code}, {printed}");
}

#[test]
fn bench_writes_results_and_a_page_in_which_names_stay_text_and_compares_them() {
    let folder = Folder::with_scene(SCENE);
    fs::rename(folder.0.path().join("scene.json"), folder.0.path().join("a&b.json")).unwrap();
    folder.succeed("bench a&b.json --steps 20 --warmup 0 --out old.json --html page.html");
    let page = String::from_utf8(folder.read("page.html")).unwrap();
    assert!(page.contains("a&amp;b.json") && !page.contains("a&b") && !page.contains("src="));

    let mut results: Value = serde_json::from_slice(&folder.read("old.json")).unwrap();
    let case = &mut results["results"][0];
    // The ball falls half a metre, and the ground does not move.
    assert!((case["drift_mm"].as_f64().unwrap() - 250.0).abs() < 5.0 && case["bodies_lost"] == 0, "{case}");
    case["mean_wall_ms"] = (case["mean_wall_ms"].as_f64().unwrap() / 4.0).into();
    fs::write(folder.0.path().join("new.json"), format!("\u{feff}{results}\r\n")).unwrap();
    assert!(folder.succeed("bench --compare old.json new.json").contains("the new one is 4.00 times as fast"));
    let (code, printed) = folder.riprap_with("bench --compare old.json a&b.json", &[]);
    assert!(code == 2 && printed.contains("a&b.json: results: missing field"), "{code}, {printed}");
}

#[test]
fn outputs_replace_neither_an_input_nor_each_other_and_refusals_are_told() {
    let folder = Folder::with_scene(&SCENE.replacen('{', r#"{"timeline": [{"step": 1, "remove": {"id": 77}}],"#, 1));
    let scene = folder.read("scene.json");
    for (arguments, words) in [
        ("run scene.json --report ./scene.json", "--report: would replace"),
        ("run scene.json --save scene.json", "--save: would replace"),
        ("run scene.json --save same --record same", "--save: would replace"),
        ("bench scene.json --html scene.json", "--html: would replace"),
        ("run scene.json --report no/out.json", "no/out.json: its folder does not exist"),
    ] {
        let (code, printed) = folder.riprap_with(arguments, &[]);
        assert!(code == 2 && printed.contains(words), "{code}, {printed}");
    }
    assert_eq!(folder.read("scene.json"), scene);
    let (code, printed) = folder.riprap_with("run scene.json --steps 2 --save world", &[]);
    assert!(code == 0 && printed.contains("warning: refused in step 2: timeline[0]"), "{code}, {printed}");
    folder.succeed("run scene.json --steps 1 --resume world --save world");
}
