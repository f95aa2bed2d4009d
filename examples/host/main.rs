//! A host with its own window, device and renderer, which rains crates and draws them from the engine's buffers.

mod renderer;

use std::{error::Error, sync::Arc, time::Instant};

use renderer::Renderer;
use riprap::{BodyDef, Settings, Shape, World, wgpu};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

const MOST_CRATES: u64 = 1000;

struct Game {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    world: World,
    renderer: Renderer,
    last_frame: Instant,
}

impl Game {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("riprap host"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(Arc::clone(&window))?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("the adapter cannot draw to this window")?;
        config.format = surface
            .get_capabilities(&adapter)
            .formats
            .into_iter()
            .find(|format| format.is_srgb())
            .unwrap_or(config.format);

        let mut world = World::new(&device, &queue, Settings::default())?;
        world
            .spawn(BodyDef::new(0, Shape::cuboid(20.0, 1.0, 20.0)).at([0.0, -1.0, 0.0]).fixed().made_of("concrete"))?;
        Ok(Self {
            window,
            surface,
            renderer: Renderer::new(&device, config.format),
            config,
            world,
            last_frame: Instant::now(),
        })
    }

    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.world.advance_with(elapsed.as_secs_f32(), drop_a_crate)?;
        // A game would play sounds here. Events pile up until they are polled.
        self.world.poll()?;

        let size = self.window.inner_size();
        if size.width > 0 && size.height > 0 {
            if (self.config.width, self.config.height) != (size.width, size.height) {
                (self.config.width, self.config.height) = (size.width, size.height);
                self.surface.configure(self.world.gpu().device(), &self.config);
            }
            match self.surface.get_current_texture() {
                wgpu::CurrentSurfaceTexture::Success(target) | wgpu::CurrentSurfaceTexture::Suboptimal(target) => {
                    self.renderer.draw(&mut self.world, &target.texture);
                    self.world.gpu().queue().present(target);
                }
                // Makes the next frame configure the surface again.
                _ => self.config.width = 0,
            }
        }
        self.window.request_redraw();
        Ok(())
    }
}

fn drop_a_crate(world: &mut World) -> riprap::Result<()> {
    let id = world.step_count() + 1;
    if id <= MOST_CRATES {
        let (sine, cosine) = (2.4 * id as f32).sin_cos();
        world.spawn(
            BodyDef::new(id, Shape::cuboid(0.2, 0.2, 0.2))
                .at([2.0 * sine, 7.0, 2.0 * cosine])
                .moving([0.0, -3.0, 0.0])
                .made_of("wood"),
        )?;
    }
    Ok(())
}

#[derive(Default)]
struct App {
    game: Option<Game>,
    failure: Option<Box<dyn Error>>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.failure = Game::new(event_loop).map(|game| self.game = Some(game)).err();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.game) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Some(game)) => self.failure = self.failure.take().or(game.frame().err()),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() {
            event_loop.exit();
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut app = App::default();
    EventLoop::new()?.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}
