//! The explorer, and `ringlab render`, which draws the same screens with no terminal.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use ratatui::buffer::Buffer;
use termprofile::{DetectorSettings, TermProfile};

use super::{
    Result,
    args::{ExploreArgs, PictureFormat, RenderArgs, SceneArgs, ScreenArgs, ThemeName},
    progress,
};
use crate::{
    analysis::{Lab, Query},
    explorer::{Explorer, Queued, Setup, looking},
    file::{self, Document, Source},
    lesson::{LessonPosition, Look},
    scenario::printable,
    terminal,
    view::{Background, Screen, Theme, export},
};

impl ScreenArgs {
    fn theme(&self, depth: TermProfile) -> Theme {
        let background = match self.theme {
            ThemeName::Auto => Background::Unknown,
            ThemeName::Light => Background::LIGHT,
            ThemeName::Dark | ThemeName::Mono => Background::DARK,
        };
        Theme::new(background, if self.theme == ThemeName::Mono { TermProfile::NoColor } else { depth }, self.ascii)
    }

    /// `look`, with whatever these options say instead.
    fn look_over(&self, look: Look, explorer: &Explorer) -> Result<Look> {
        let scenario = explorer.scenario();
        let node = self.select.as_ref().map(|name| scenario.find(name)).transpose()?;
        Ok(Look {
            view: self.view.unwrap_or(look.view),
            node: node.map(|place| scenario.nodes[place].name.clone()).or(look.node),
            key: self.find.as_ref().map(Query::as_typed).or(look.key),
            bars: self.bars.or(look.bars),
            strategies: if self.strategies.is_empty() { look.strategies } else { self.strategies.clone() },
            against: self.against.or(look.against),
            figure: self.figure.or(look.figure),
        })
    }

    fn aim(&self, explorer: &mut Explorer) -> Result {
        let look = self.look_over(explorer.workspace.focus.look(), explorer)?;
        explorer.workspace.focus.look_at(&look);
        Ok(())
    }
}

/// An explorer at the step asked for, if the document is a lesson, and after the edits.
fn open(scene: &SceneArgs, document: &Document, setup: Setup, lab: &mut Lab) -> Result<Explorer> {
    let mut explorer = Explorer::new(document.clone(), scene.source()?, setup);
    let position = scene.position(document)?.or(document.lesson.as_ref().map(|lesson| lesson.start_of(0)));
    if let Some(position) = position {
        play_lesson_to(position, &mut explorer, lab)?;
    }
    if !scene.edits.is_empty() {
        explorer.workspace.take_history(scene.edit(explorer.workspace.document.history.clone(), lab)?);
    }
    Ok(explorer)
}

/// Unlike the explorer itself, which shows a step's fault and goes on, this fails with it.
fn play_lesson_to(position: LessonPosition, explorer: &mut Explorer, lab: &mut Lab) -> Result {
    let workspace = &mut explorer.workspace;
    workspace.request(Queued::GoTo(position));
    if let Some(progress) = &workspace.document.lesson {
        let played = progress.lesson.play_to(position, lab)?;
        workspace.show_step(Ok(played));
    }
    Ok(())
}

pub fn explore(args: &ExploreArgs, lab: &mut Lab) -> Result {
    let ExploreArgs { scene, screen } = args;
    let document = scene.document(lab)?;
    if !io::stdout().is_terminal() {
        return Err(
            "the explorer needs a terminal; for a pipe or a file, use 'ringlab report' or 'ringlab render'".into()
        );
    }
    let depth = colour_depth();
    let theme = screen.theme(depth);
    let size = crossterm::terminal::size()?.into();
    let setup = Setup { animates: !screen.no_animation, captures_mouse: !screen.no_mouse };
    let mut explorer = open(scene, &document, setup, lab)?;
    screen.aim(&mut explorer)?;
    *lab = Lab::default();
    explorer.workspace.document.has_options = scene.has_options();
    let (scene, keys) = (scene.clone(), document.scenario.keys.clone());
    let reload = move |source: &Source| scene.load(Some(source), Some(&keys));
    Ok(terminal::run(
        explorer,
        &Screen { theme, size, is_fine: false },
        screen.theme == ThemeName::Auto && depth >= TermProfile::Ansi16,
        reload,
    )?)
}

fn colour_depth() -> TermProfile {
    // Asking tmux would start a process, and tmux reduces 24-bit colour itself where it must.
    match TermProfile::detect(&io::stdout(), DetectorSettings::default().enable_tmux_info(false)) {
        TermProfile::Ansi256 if std::env::var("TERM").is_ok_and(|term| term.starts_with("tmux")) => {
            TermProfile::TrueColor
        }
        detected => detected,
    }
}

pub fn render(args: &RenderArgs, lab: &mut Lab, out: &mut dyn Write) -> Result {
    let is_series = args.flipbook || args.slides.is_some();
    let format = args.format.unwrap_or(if is_series { PictureFormat::Svg } else { PictureFormat::Text });
    let theme =
        args.screen.theme(if format == PictureFormat::Text { TermProfile::NoColor } else { TermProfile::TrueColor });
    let theme = if format == PictureFormat::Svg { theme.for_picture() } else { theme };
    let setup = Setup { animates: false, captures_mouse: false };
    let document = args.scene.document(lab)?;
    let shoot = |explorer: &mut Explorer, lab: &mut Lab| -> Result<Buffer> {
        args.screen.aim(explorer)?;
        explorer.settle(lab);
        explorer.workspace.focus.zoom = None;
        (0..args.zoom).for_each(|_| looking::zoom(true, &mut explorer.workspace));
        explorer.settle(lab);
        Ok(Screen { theme, size: args.size, is_fine: false }.draw(explorer).cells)
    };
    let frames = if is_series {
        let explorer = Explorer::new(document.clone(), None, setup);
        progress::show(lab, "Drawing", |lab| series(explorer, &document, &args.scene, lab, shoot))?
    } else {
        let mut explorer = open(&args.scene, &document, setup, lab)?;
        vec![(String::new(), progress::show(lab, "Drawing", |lab| shoot(&mut explorer, lab))?)]
    };
    let (names, frames): (Vec<String>, Vec<Buffer>) = frames.into_iter().unzip();
    // ANSI was asked for by name, which outranks NO_COLOR.
    crossterm::style::force_color_output(true);
    let picture = |frames: &[Buffer]| match format {
        PictureFormat::Text => frames.iter().map(export::text).collect::<Vec<_>>().join("\n"),
        PictureFormat::Ansi => frames.iter().map(export::ansi).collect::<Vec<_>>().join("\n"),
        PictureFormat::Svg => export::svg(frames, &theme),
    };
    match &args.slides {
        None => Ok(out.write_all(picture(&frames).as_bytes())?),
        Some(_) if format != PictureFormat::Svg => Err("slides are SVG; for text, use --flipbook or --step".into()),
        Some(folder) => write_slides(folder, names.iter().zip(frames.chunks(1).map(picture)), out),
    }
}

/// A named frame for each position of a lesson or else for the start, and then one for each edit.
fn series(
    mut explorer: Explorer,
    document: &Document,
    scene: &SceneArgs,
    lab: &mut Lab,
    shoot: impl Fn(&mut Explorer, &mut Lab) -> Result<Buffer>,
) -> Result<Vec<(String, Buffer)>> {
    let mut frames = Vec::new();
    for position @ LessonPosition { step, is_asking } in document.lesson.iter().flat_map(|lesson| lesson.positions()) {
        play_lesson_to(position, &mut explorer, lab)?;
        frames
            .push((format!("step-{:02}{}", step + 1, if is_asking { "-ask" } else { "" }), shoot(&mut explorer, lab)?));
    }
    if frames.is_empty() {
        frames.push(("edit-00".into(), shoot(&mut explorer, lab)?));
    }
    for (edit, number) in scene.edits.iter().zip(1..) {
        let history = explorer.workspace.document.history.clone();
        explorer.workspace.take_history(SceneArgs { edits: vec![edit.clone()], ..scene.clone() }.edit(history, lab)?);
        frames.push((format!("edit-{number:02}"), shoot(&mut explorer, lab)?));
    }
    Ok(frames)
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
