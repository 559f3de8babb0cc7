//! The event loop.

use std::{
    collections::VecDeque,
    io,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use crossterm::event::Event as Input;

use super::{
    effects::{Loader, Saver, picture, run_effect},
    guard::{self, Guard, Signal},
    input,
    message::Message,
    worker::Worker,
};
use crate::{
    explorer::{Effect, Event, Explorer},
    file::{self, Document, Source},
    view::{Frame, Screen, Theme},
};

const FRAME: Duration = Duration::from_millis(16);
/// How long a frame waits for the main figures, so that a quick edit never shows as stale.
const WAIT_FOR_FIGURES: Duration = Duration::from_millis(12);
/// How long it waits for the rest, such as the other strategies.
const WAIT_FOR_EXTRAS: Duration = Duration::from_millis(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(70);
/// Local terminals name their background in a millisecond or two. A later answer restyles the screen.
const WAIT_FOR_BACKGROUND: Duration = Duration::from_millis(15);
/// An answer that came after we left would be typed into the shell.
const LAST_CALL_FOR_BACKGROUND: Duration = Duration::from_millis(400);

/// Runs `explorer` until the user quits. With `asks_background`, the theme follows the terminal's background.
/// `load_with_options` reads the first source again, with whatever the command line laid over it.
pub fn run(
    explorer: Explorer,
    screen: &Screen,
    asks_background: bool,
    load_with_options: impl Fn(&Source) -> file::Result<Document> + Send + 'static,
) -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    let signal_sender = sender.clone();
    guard::watch_signals(move |signal| _ = signal_sender.send(Message::Signal(signal)))?;
    let mut guard = Guard::enter(explorer.captures_mouse)?;
    let awaits_background = asks_background && guard.ask_background()?;
    input::spawn(sender.clone(), awaits_background);
    let (worker, loader) = (Worker::spawn(sender.clone()), Loader::spawn(sender.clone(), load_with_options));
    let saver = Saver::new(sender);
    let mut session = Session {
        explorer,
        screen: *screen,
        guard,
        worker,
        loader,
        saver,
        messages,
        started: Instant::now(),
        awaits_background,
    };
    let ending = session.run();
    if matches!(ending, Ok(None)) {
        session.swallow_background();
    }
    drop(session);
    ending.map(|signal| signal.map_or((), guard::die_of))
}

struct Session {
    explorer: Explorer,
    screen: Screen,
    guard: Guard,
    worker: Worker,
    loader: Loader,
    saver: Saver,
    messages: Receiver<Message>,
    started: Instant,
    awaits_background: bool,
}

/// Whether to go on, and if not, the signal that ended it.
type Continuation = std::ops::ControlFlow<Option<i32>>;

impl Session {
    /// Sleeps until something happens. Every waiting message is taken in before a frame is drawn,
    /// so a held key or a drag never builds a backlog.
    fn run(&mut self) -> io::Result<Option<i32>> {
        let mut changed_at = Some(Instant::now());
        loop {
            self.worker.want(self.explorer.next_job());
            let now = Instant::now();
            let wake_at = match changed_at.map(|changed_at| changed_at + self.patience()) {
                Some(due) if due > now => Some(due),
                due => {
                    if due.is_some() {
                        let Frame { cells, map, .. } = self.screen.draw(&self.explorer);
                        self.guard.show(cells)?;
                        self.explorer.note_drawn(map);
                        changed_at = None;
                    }
                    self.next_tick().map(|tick| now + tick)
                }
            };
            let first = match wake_at {
                Some(wake_at) => self.messages.recv_timeout(wake_at.saturating_duration_since(Instant::now())),
                None => self.messages.recv().map_err(|_| RecvTimeoutError::Disconnected),
            };
            // After a timeout the change is backdated, so that the next frame is drawn at once.
            changed_at.get_or_insert(if first.is_ok() { Instant::now() } else { self.started });
            self.explorer.tick(self.started.elapsed(), self.worker.progress());
            for message in first.into_iter().chain(self.messages.try_iter()).collect::<Vec<_>>() {
                if let Continuation::Break(signal) = self.take(message)? {
                    return Ok(signal);
                }
            }
        }
    }

    fn patience(&self) -> Duration {
        match self.worker.running() {
            _ if self.awaits_background && self.started.elapsed() < WAIT_FOR_BACKGROUND => WAIT_FOR_BACKGROUND,
            Some(job) if job.is_urgent() || self.explorer.workspace.is_stale() => WAIT_FOR_FIGURES,
            Some(_) => WAIT_FOR_EXTRAS,
            None => Duration::ZERO,
        }
    }

    fn next_tick(&self) -> Option<Duration> {
        if self.explorer.workspace.playback.is_playing() {
            Some(FRAME)
        } else {
            self.explorer.workspace.is_stale().then_some(PROGRESS_INTERVAL)
        }
    }

    fn take(&mut self, message: Message) -> io::Result<Continuation> {
        let effects = match message {
            Message::Event(event) => {
                match event {
                    Event::Answered(_) => self.worker.note_done(),
                    // On Windows, crossterm adds 1 to each size in this event, so the terminal is asked instead.
                    Event::Input(Input::Resize(..)) => self.screen.size = crossterm::terminal::size()?.into(),
                    _ => {}
                }
                self.explorer.update(event)
            }
            Message::Background(background) => {
                let Theme { depth, is_ascii, .. } = self.screen.theme;
                (self.screen.theme, self.awaits_background) = (Theme::new(background, depth, is_ascii), false);
                Vec::new()
            }
            Message::Signal(Signal::Suspend) => vec![Effect::Suspend],
            Message::Signal(Signal::End(signal)) => return Ok(Continuation::Break(Some(signal))),
            Message::InputEnded => vec![Effect::Quit],
        };
        let mut effects = VecDeque::from(effects);
        while let Some(effect) = effects.pop_front() {
            let mut reply = None;
            match effect {
                Effect::Quit => return Ok(Continuation::Break(None)),
                Effect::Suspend => {
                    self.guard.suspend()?;
                    // The window may have changed while we were away.
                    self.screen.size = crossterm::terminal::size()?.into();
                }
                Effect::Repaint => self.guard.forget_screen(),
                Effect::CaptureMouse(is_wanted) => self.guard.capture_mouse(is_wanted)?,
                Effect::Load(source, purpose) => self.loader.load(source, purpose),
                Effect::Save(save) => reply = self.saver.save(save),
                Effect::TakePicture(path) => reply = self.saver.save(picture(path, &self.explorer, &self.screen)),
                Effect::ListFiles => reply = run_effect(effect, &self.explorer, &self.screen),
            }
            effects.extend(reply.into_iter().flat_map(|event| self.explorer.update(event)));
        }
        Ok(Continuation::Continue(()))
    }

    fn swallow_background(&self) {
        while self.awaits_background
            && let Ok(message) =
                self.messages.recv_timeout(LAST_CALL_FOR_BACKGROUND.saturating_sub(self.started.elapsed()))
            && !matches!(message, Message::Background(_))
        {}
    }
}
