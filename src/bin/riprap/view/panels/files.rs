//! Asks for a file. It needs no desktop, so it works over any display.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use eframe::egui;

use crate::view::viewer::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    Record,
}

pub struct Chooser {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its name; so folders come first.
    entries: Vec<(bool, PathBuf)>,
    /// Within the folder, unless it is absolute.
    name: String,
    is_new: bool,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::Save => "Save the world…",
            Self::Record => "Save the recording…",
        }
    }
}

impl Chooser {
    /// It starts beside what is open.
    pub fn new(purpose: Purpose, open: &Path) -> Self {
        let named =
            |extension| Path::new(open.file_name().unwrap_or_default()).with_extension(extension).display().to_string();
        let name = match purpose {
            Purpose::Open => String::new(),
            Purpose::Save => named("save"),
            Purpose::Record => named("recording"),
        };
        let mut chooser = Self { purpose, folder: PathBuf::new(), entries: Vec::new(), name, is_new: true };
        chooser.enter(path::absolute(open).unwrap_or_default().parent().unwrap_or(Path::new(".")));
        chooser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        let found = fs::read_dir(folder).into_iter().flatten().flatten();
        let visible = found.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        self.entries = visible.map(|entry| (!entry.path().is_dir(), entry.file_name().into())).collect();
        self.entries.sort();
        self.entries.insert(0, (false, "..".into()));
    }

    /// Says whether a file was clicked twice.
    fn list(&mut self, ui: &mut egui::Ui) -> bool {
        let mut clicked = None;
        let rows = egui::ScrollArea::vertical().max_height(260.0).auto_shrink(false);
        rows.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (is_file, name) in &self.entries[rows] {
                let row = ui.selectable_label(
                    *name == *self.name,
                    format!("{}{}", name.display(), if *is_file { "" } else { "/" }),
                );
                clicked = row.clicked().then(|| (*is_file, name.clone(), row.double_clicked())).or(clicked.take());
            }
        });
        let Some((is_file, name, is_twice)) = clicked else { return false };
        if is_file {
            self.name = name.display().to_string()
        } else {
            self.enter(&self.folder.join(name))
        }
        is_file && is_twice
    }

    /// Only the button replaces a file, and says so.
    fn show(&mut self, ui: &mut egui::Ui) -> Option<Action> {
        ui.set_width(420.0);
        ui.heading(self.purpose.title());
        ui.weak(self.folder.display().to_string());
        let is_picked = self.list(ui);
        let label = ui.label("File name");
        let field =
            ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY)).labelled_by(label.id);
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
        }
        let is_entered = is_picked || (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)));
        let path = self.folder.join(&self.name);
        let replaces = self.purpose != Purpose::Open && path.is_file();
        let verb = if replaces {
            "Replace"
        } else if self.purpose == Purpose::Open {
            "Open"
        } else {
            "Save"
        };
        let (is_pressed, is_cancelled) =
            ui.horizontal(|ui| (ui.button(verb).clicked(), ui.button("Cancel").clicked())).inner;
        if is_cancelled {
            ui.close();
        }
        if !is_pressed && (!is_entered || replaces) {
            return None;
        } else if path.is_dir() {
            self.enter(&path);
            (self.name, self.is_new) = (String::new(), true);
            return None;
        }
        Some(match self.purpose {
            Purpose::Open => Action::Open(path),
            Purpose::Save => Action::WriteSave(path),
            Purpose::Record => Action::WriteRecording(path),
        })
    }
}

pub fn show(context: &egui::Context, open: &mut Option<Chooser>) -> Option<Action> {
    let chooser = open.as_mut()?;
    let modal = egui::Modal::new(egui::Id::unique("files")).show(context, |ui| chooser.show(ui));
    open.take_if(|_| modal.inner.is_some() || modal.should_close());
    modal.inner
}
