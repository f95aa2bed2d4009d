//! `riprap render`: the viewer's picture without a window, as a PNG or an animated GIF.

use std::path::{Path, PathBuf};

use image::{
    Delay, Frame, ImageFormat,
    codecs::gif::{GifEncoder, Repeat},
};
use riprap::{
    Error, Gpu, PendingFile,
    glam::{UVec2, Vec3},
    scene::Camera,
};

use crate::{
    output,
    picture::{Overlay, Painter, Quality, Shot},
    source::Subject,
    stage::Stage,
};

/// From 1, the best colours, to 30, the quickest.
const GIF_SPEED: i32 = 10;
const GIF_FRAMES_PER_SECOND: f32 = 20.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// A .png of the last step, or a .gif of them all
    #[arg(long, short, value_name = "FILE", default_value = "riprap.png")]
    out: PathBuf,
    /// How many steps to run
    #[arg(long, value_name = "N", default_value_t = 130)]
    steps: u64,
    /// Steps between the frames of a GIF [default: 20 frames a second]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    every: Option<u32>,
    /// In pixels [default: 1280x720 for a PNG, 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Where the camera is [default: the scene's]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    eye: Option<Vec3>,
    /// What the camera looks at [default: the scene's]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    target: Option<Vec3>,
    /// What to show
    #[arg(long, value_name = "WHAT", value_enum, default_value_t)]
    show: Overlay,
    /// The storey whose rooms or light are shown
    #[arg(long, value_name = "N", default_value_t = 0, allow_hyphen_values = true)]
    storey: i32,
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("expected a width and a height from 1 to 8192, such as 1280x720")
}

fn parse_point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[f32; 3]>::try_from(numbers).ok()).map(Vec3::from);
    point.filter(|point| point.is_finite()).ok_or("expected three finite numbers, such as 10,5,-8")
}

impl Arguments {
    /// What the viewer does instead where there is no display.
    pub fn film(subject: Subject, out: &Path) -> Self {
        Self {
            subject,
            out: out.to_owned(),
            steps: 720,
            every: None,
            size: None,
            eye: None,
            target: None,
            show: Overlay::Materials,
            storey: 0,
        }
    }
}

pub fn execute(arguments: &Arguments, adapter: Option<&str>) -> anyhow::Result<()> {
    let is_film = match ImageFormat::from_path(&arguments.out) {
        Ok(ImageFormat::Gif) => true,
        Ok(ImageFormat::Png) => false,
        _ => {
            let problem = format!("must end in .png or .gif, got {}", arguments.out.display());
            return Err(Error::Invalid { field: "--out".to_owned(), problem }.into());
        }
    };
    let source = arguments.subject.open()?;
    let file = PendingFile::create(&arguments.out)?;
    let gpu = Gpu::open(adapter)?;
    let mut stage = Stage::new(&source, &gpu)?;

    let (first_step, hz) = (stage.world.step_count(), stage.world.settings().hz);
    let tour = source.tour(&mut stage.world)?;
    let size = arguments.size.unwrap_or(UVec2::new(640, 360) * if is_film { 1 } else { 2 });
    let mut painter = Painter::new(&gpu, Quality::FINE, size);
    let bar = output::progress("rendering", arguments.steps);
    let mut picture_at = |step: u64| {
        while stage.world.step_count() < first_step + step {
            stage.step_blocking()?;
            stage.poll()?.iter().for_each(output::warn_of);
            bar.inc(1);
        }
        stage.world.finish_blocking()?;
        let own = tour.camera_at(stage.world.step_count() as f64);
        let camera = Camera { eye: arguments.eye.unwrap_or(own.eye), target: arguments.target.unwrap_or(own.target) };
        let shot = Shot { overlay: arguments.show, storey: arguments.storey, ..Shot::through(camera) };
        painter.draw(&mut stage.world, &shot, true)?;
        painter.read_blocking()
    };

    file.write(|writer| {
        if !is_film {
            return Ok(picture_at(arguments.steps)?.write_to(writer, ImageFormat::Png)?);
        }
        let every = arguments.every.unwrap_or((hz / GIF_FRAMES_PER_SECOND).ceil() as u32);
        // Players slow down delays under 20 ms.
        let delay = Delay::from_numer_denom_ms(((every as f32 * 1e3 / hz).round() as u32).max(20), 1);
        let mut encoder = GifEncoder::new_with_speed(writer, GIF_SPEED);
        encoder.set_repeat(Repeat::Infinite)?;
        for step in (0..=arguments.steps).step_by(every as usize) {
            encoder.encode_frame(Frame::from_parts(picture_at(step)?, 0, 0, delay))?;
        }
        anyhow::Ok(())
    })?;
    bar.finish_and_clear();
    output::print(&format!("wrote {}\n", std::path::absolute(&arguments.out)?.display()))
}
