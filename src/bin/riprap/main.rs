//! The `riprap` program. It uses the library's public API alone.

mod bench;
mod floor;
mod frame;
mod output;
mod picture;
mod render;
mod run;
mod source;
mod stage;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A GPU destruction physics engine. With no command it opens the viewer.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 on success, 2 for bad input, 1 for any other failure.")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The adapter to use: its number in --list-adapters, or part of its name [default: the fastest kind]
    #[arg(long, global = true, value_name = "NAME")]
    adapter: Option<String>,
    /// List the adapters and exit
    #[arg(long, global = true)]
    list_adapters: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Show a scene in a window (the default)
    View(view::Arguments),
    /// Run a scene without a window, and write a JSON report
    Run(run::Arguments),
    /// Draw a scene to a PNG or an animated GIF, without a window
    Render(render::Arguments),
    /// Time the standard scenes
    Bench(bench::Arguments),
    /// Print the JSON Schema of scene files
    Schema,
}

fn execute(arguments: Arguments) -> anyhow::Result<()> {
    let adapter = arguments.adapter.as_deref();
    if arguments.list_adapters {
        riprap::find_adapter(None)?;
        let all = riprap::adapters();
        let lines = all
            .iter()
            .enumerate()
            .map(|(place, found)| format!("{place}: {}\n", riprap::describe_adapter(&found.get_info())));
        return output::print(&lines.collect::<String>());
    }
    match arguments.command.unwrap_or(Command::View(view::Arguments::default())) {
        Command::View(arguments) => view::execute(arguments, adapter),
        Command::Run(arguments) => run::execute(&arguments, adapter),
        Command::Render(arguments) => render::execute(&arguments, adapter),
        Command::Bench(arguments) => bench::execute(&arguments, adapter),
        Command::Schema => output::print(&riprap::scene::Scene::schema()),
    }
}

fn main() -> ExitCode {
    let Err(error) = execute(Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(if error.downcast_ref().is_some_and(riprap::Error::is_bad_input) { 2 } else { 1 })
}
