//! `ringlab render`, which draws the explorer's screens with no terminal.

use std::{io::Write, path::Path, sync::Arc};

use termprofile::TermProfile;

use super::{
    Result,
    args::{PictureFormat, PictureKind, RenderArgs, SceneArgs},
    progress,
    screens::{open, play_lesson_to},
};
use crate::{
    analysis::Lab,
    edit::Edit,
    explorer::{Explorer, Setup, looking},
    file::{self, Document},
    lesson::LessonPosition,
    scenario::printable,
    view::{Frame, Screen, export},
};

const SETUP: Setup = Setup { animates: false, captures_mouse: false };
/// For a picture that is there to be read.
const SECONDS_A_PAGE: f64 = 4.0;
const SECONDS_BEFORE_EDITS: f64 = 1.2;
/// A little slower than in the explorer, as the reader does not know that it is coming.
const SECONDS_OF_MOTION: f64 = 2.0;
const FRAMES_OF_MOTION: u32 = 30;

/// A frame, and the seconds for which it shows.
type Shot = (Frame, f64);

struct Camera<'a> {
    args: &'a RenderArgs,
    screen: Screen,
}

pub fn run(args: &RenderArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let is_series = args.flipbook || args.slides.is_some();
    let format =
        args.format.unwrap_or(if is_series || args.animate { PictureFormat::Svg } else { PictureFormat::Text });
    let theme =
        args.screen.theme(if format == PictureFormat::Text { TermProfile::NoColor } else { TermProfile::TrueColor });
    let is_svg = format == PictureFormat::Svg;
    let theme = if is_svg { theme.for_picture() } else { theme };
    let is_fine = is_svg && args.screen.pictures != PictureKind::Cells && !theme.is_plain();
    let camera = Camera { args, screen: Screen { theme, size: args.size, is_fine, is_bare: args.bare } };
    let document = args.scene.document(lab)?;
    let (names, shots): (Vec<String>, Vec<Shot>) = if args.animate {
        if !is_svg || args.scene.edits.is_empty() {
            return Err("--animate plays edits as SVG, such as '--do add'; for one moment as text, use --at".into());
        }
        (Vec::new(), progress::show(lab, "Drawing", |lab| camera.film(&document, lab))?)
    } else if is_series {
        progress::show(lab, "Drawing", |lab| camera.series(&document, lab))?.into_iter().unzip()
    } else {
        let mut explorer = open(&args.scene, &document, SETUP, lab)?;
        (Vec::new(), vec![progress::show(lab, "Drawing", |lab| camera.shoot(&mut explorer, lab))?])
    };
    // ANSI was asked for by name, which outranks NO_COLOR.
    crossterm::style::force_color_output(true);
    let picture = |shots: &[Shot]| {
        let cells = shots.iter().map(|(frame, _)| &frame.cells);
        match format {
            PictureFormat::Text => cells.map(export::text).collect::<Vec<_>>().join("\n"),
            PictureFormat::Ansi => cells.map(export::ansi).collect::<Vec<_>>().join("\n"),
            PictureFormat::Svg => export::svg(shots, &theme),
        }
    };
    match &args.slides {
        None => Ok(out.write_all(picture(&shots).as_bytes())?),
        Some(_) if !is_svg => Err("slides are SVG; for text, use --flipbook or --step".into()),
        Some(folder) => write_slides(folder, names.iter().zip(shots.chunks(1).map(picture)), out),
    }
}

impl Camera<'_> {
    fn shoot(&self, explorer: &mut Explorer, lab: &mut Lab) -> Result<Shot> {
        self.args.screen.aim(explorer)?;
        explorer.settle(lab);
        explorer.workspace.focus.zoom = None;
        (0..self.args.zoom).for_each(|_| looking::zoom(true, &mut explorer.workspace));
        explorer.settle(lab);
        explorer.workspace.playback.hold(self.args.at.unwrap_or(1.0));
        Ok((self.screen.draw(explorer), SECONDS_A_PAGE))
    }

    fn apply(&self, edit: &Edit, explorer: &mut Explorer, lab: &mut Lab) -> Result {
        let (scene, history) = (
            SceneArgs { edits: vec![edit.clone()], ..self.args.scene.clone() },
            explorer.workspace.document.history.clone(),
        );
        explorer.workspace.take_history(scene.edit(history, lab)?);
        Ok(())
    }

    /// A named frame for each position of a lesson or else for the start, and then one for each edit.
    fn series(&self, document: &Document, lab: &mut Lab) -> Result<Vec<(String, Shot)>> {
        let (mut explorer, mut shots) = (Explorer::new(document.clone(), None, SETUP), Vec::new());
        for position @ LessonPosition { step, is_asking } in
            document.lesson.iter().flat_map(|lesson| lesson.positions())
        {
            play_lesson_to(position, &mut explorer, lab)?;
            shots.push((
                format!("step-{:02}{}", step + 1, if is_asking { "-ask" } else { "" }),
                self.shoot(&mut explorer, lab)?,
            ));
        }
        if shots.is_empty() {
            shots.push(("edit-00".into(), self.shoot(&mut explorer, lab)?));
        }
        for (edit, number) in self.args.scene.edits.iter().zip(1..) {
            self.apply(edit, &mut explorer, lab)?;
            shots.push((format!("edit-{number:02}"), self.shoot(&mut explorer, lab)?));
        }
        Ok(shots)
    }

    /// The start and then each edit's motion, once for each strategy.
    fn film(&self, document: &Document, lab: &mut Lab) -> Result<Vec<Shot>> {
        let start =
            open(&SceneArgs { edits: Vec::new(), ..self.args.scene.clone() }, document, SETUP, lab)?.scenario().clone();
        let strategies =
            if self.args.screen.strategies.is_empty() { &[start.strategy][..] } else { &self.args.screen.strategies };
        let mut shots = Vec::new();
        for &strategy in strategies {
            let mut scenario = Edit::Strategy(strategy).apply(&start, lab)?.scenario;
            // They tell of the scene under its own strategy, and of keys that a reader cannot press.
            let words = Arc::make_mut(&mut scenario);
            (words.title, words.about) = Default::default();
            let mut explorer = Explorer::new(Document { scenario, lesson: None }, None, SETUP);
            shots.push((self.shoot(&mut explorer, lab)?.0, SECONDS_BEFORE_EDITS));
            for edit in &self.args.scene.edits {
                self.apply(edit, &mut explorer, lab)?;
                let end = self.shoot(&mut explorer, lab)?;
                for frame in 1..FRAMES_OF_MOTION {
                    explorer.workspace.playback.hold(f64::from(frame) / f64::from(FRAMES_OF_MOTION));
                    shots.push((self.screen.draw(&explorer), SECONDS_OF_MOTION / f64::from(FRAMES_OF_MOTION)));
                }
                shots.push(end);
            }
        }
        Ok(shots)
    }
}

fn write_slides<'a>(folder: &Path, slides: impl Iterator<Item = (&'a String, String)>, out: &mut dyn Write) -> Result {
    let shown = |path: &Path| printable(&path.to_string_lossy()).into_owned();
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", shown(folder)))?;
    for (name, svg) in slides {
        let path = folder.join(name).with_extension("svg");
        file::save_picture(&svg, &path, true)?;
        writeln!(out, "{}", shown(&path))?;
    }
    Ok(())
}
