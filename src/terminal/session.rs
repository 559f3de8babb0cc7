//! The event loop.

use std::{
    collections::VecDeque,
    io,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use crossterm::event::Event as Input;

use super::{
    effects::{Loader, Saver, picture, run_effect},
    encoder::Encoder,
    graphics::{Canvas, Image, Protocol},
    guard::{self, Guard, Signal},
    inbox::Inbox,
    input,
    message::Message,
    pictures::{Pictures, Wish},
    worker::Worker,
};
use crate::{
    explorer::{Effect, Event, Explorer},
    file::{self, Document, Source},
    view::{Frame, Screen, Theme},
};

const FRAME: Duration = Duration::from_millis(16);
/// How long a frame waits for the main figures, so that a quick edit never shows as stale.
const WAIT_FOR_FIGURES: Duration = Duration::from_millis(14);
/// How long it waits for the rest, such as the other strategies.
const WAIT_FOR_EXTRAS: Duration = Duration::from_millis(3);
/// With more keys, the rest would not be done in that time anyway.
const MOST_KEYS_FOR_EXTRAS: u64 = 100_000;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(70);
/// Local terminals answer our questions in a millisecond or two. A later answer restyles the screen.
const WAIT_FOR_ANSWERS: Duration = Duration::from_millis(15);
/// An answer that came after we left would be typed into the shell.
const LAST_CALL_FOR_ANSWERS: Duration = Duration::from_millis(400);

/// Runs `explorer` until the user quits. With `follows_background`, the theme follows the terminal's background.
/// `load_with_options` reads the first source again, with whatever the command line laid over it.
pub fn run(
    explorer: Explorer,
    screen: &Screen,
    follows_background: bool,
    wish: Wish,
    load_with_options: impl Fn(&Source) -> file::Result<Document> + Send + 'static,
) -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    let signal_sender = sender.clone();
    guard::watch_signals(move |signal| _ = signal_sender.send(Message::Signal(signal)))?;
    let guard = Guard::enter(explorer.captures_mouse)?;
    let awaits_answers =
        input::spawn(sender.clone(), !screen.theme.is_mono() && (follows_background || wish != Wish::Cells))?;
    let encoder = Encoder::spawn(sender.clone());
    let (worker, loader) = (Worker::spawn(sender.clone()), Loader::spawn(sender.clone(), load_with_options));
    let saver = Saver::new(sender);
    let mut session = Session {
        explorer,
        screen: *screen,
        guard,
        worker,
        loader,
        saver,
        encoder,
        pictures: Pictures { wish, offered: None },
        follows_background,
        messages,
        started: Instant::now(),
        drawn_at: Instant::now(),
        awaits_answers,
    };
    let ending = session.run();
    if matches!(ending, Ok(None)) {
        session.swallow_answers();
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
    encoder: Encoder,
    pictures: Pictures,
    follows_background: bool,
    messages: Receiver<Message>,
    started: Instant,
    drawn_at: Instant,
    awaits_answers: bool,
}

/// Whether to go on, and if not, the signal that ended it.
type Continuation = std::ops::ControlFlow<Option<i32>>;

impl Session {
    /// Sleeps until something happens. Waiting messages are taken in before a frame is drawn, so a held key or a drag
    /// builds no backlog. Only if that takes longer than a frame, as with a long paste, is one drawn in between.
    fn run(&mut self) -> io::Result<Option<i32>> {
        let (mut changed_at, mut inbox) = (Some(Instant::now()), Inbox::default());
        loop {
            // Work that can wait starts after a frame that is due has been laid out, as it would take the cores.
            let is_overdue = changed_at.is_some_and(|changed_at| changed_at.elapsed() >= self.patience_for_extras())
                && !self.encoder.is_busy;
            let job = self.explorer.next_job();
            let starts_after_frame =
                is_overdue && self.worker.running().is_none() && job.as_ref().is_some_and(|job| !job.is_urgent());
            if !starts_after_frame {
                self.worker.want(job.clone());
            }
            let now = Instant::now();
            let wake_at = match changed_at.map(|changed_at| changed_at + self.patience()) {
                // The frame that it is busy with will wake us.
                _ if self.encoder.is_busy => None,
                Some(due) if due > now => Some(due),
                due => {
                    if due.is_some() {
                        self.draw()?;
                        changed_at = None;
                    }
                    self.next_tick().filter(|_| !self.encoder.is_busy).map(|tick| self.drawn_at + tick)
                }
            };
            if starts_after_frame {
                self.worker.want(job);
            }
            // Input that was left over has its next turn when the frame for its last one has been drawn.
            let (is_behind, is_drawn) = (inbox.has_input(), changed_at.is_none());
            let catches_up = is_behind && is_drawn;
            let first = match catches_up.then_some(now).or(wake_at) {
                Some(wake_at) => self.messages.recv_timeout(wake_at.saturating_duration_since(Instant::now())),
                None => self.messages.recv().map_err(|_| RecvTimeoutError::Disconnected),
            };
            let messages: Vec<Message> = first.into_iter().chain(self.messages.try_iter()).collect();
            // A frame that comes back from the encoder is only to be shown, and calls for no new one.
            if catches_up || !matches!(messages[..], [Message::Encoded(..)]) {
                // After a timeout, or figures that come late, the change is backdated, so that the next frame is drawn at once.
                changed_at.get_or_insert(if messages.iter().all(Message::is_awaited_answer) {
                    self.started
                } else {
                    Instant::now()
                });
            }
            if changed_at.is_some() {
                self.explorer.tick(self.started.elapsed(), self.worker.progress());
            }
            inbox.add(messages);
            let deadline = Instant::now() + FRAME;
            while let Some(message) = inbox.take((catches_up || !is_behind) && Instant::now() < deadline) {
                if let Continuation::Break(signal) = self.take(message)? {
                    return Ok(signal);
                }
            }
            if catches_up {
                // These edits are new, so their frame waits for their figures.
                changed_at = Some(Instant::now());
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        self.drawn_at = Instant::now();
        let Some((protocol, cell)) = self.pictures.in_use(&self.screen.theme) else {
            return self.show(self.screen.draw(&self.explorer), None);
        };
        let theme = self.screen.theme.for_picture();
        let mut frame = Screen { theme, is_fine: true, ..self.screen }.draw(&self.explorer);
        let drawings = std::mem::take(&mut frame.drawings);
        let is_moving = self.explorer.workspace.playback.is_playing() && protocol == Protocol::Sixel;
        let words = if is_moving { frame.cells_with_words() } else { Vec::new() };
        self.encoder.encode(frame, Canvas { protocol, cell, colours: theme.colours(), drawings, words, is_moving });
        Ok(())
    }

    fn show(&mut self, frame: Frame, image: Option<Arc<Image>>) -> io::Result<()> {
        self.explorer.note_drawn(frame.map);
        self.guard.show(frame.cells, image)
    }

    fn patience(&self) -> Duration {
        match self.worker.running() {
            _ if self.awaits_answers && self.started.elapsed() < WAIT_FOR_ANSWERS => WAIT_FOR_ANSWERS,
            // Figures that were far too late for their frame will be so again.
            Some(_) if self.worker.last_wait > 2 * FRAME => Duration::ZERO,
            Some(job) if job.is_urgent() || self.explorer.workspace.is_stale() => WAIT_FOR_FIGURES,
            Some(_) => self.patience_for_extras(),
            None => Duration::ZERO,
        }
    }

    fn patience_for_extras(&self) -> Duration {
        if self.explorer.scenario().keys.count_at_most() <= MOST_KEYS_FOR_EXTRAS {
            WAIT_FOR_EXTRAS
        } else {
            Duration::ZERO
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
                    Event::Answered(ref answer) => self.worker.note_done(answer),
                    // On Windows, crossterm adds 1 to each size in this event, so the terminal is asked instead.
                    Event::Input(Input::Resize(..)) => self.screen.size = crossterm::terminal::size()?.into(),
                    _ => {}
                }
                self.explorer.update(event)
            }
            Message::Background(background) => {
                let Theme { depth, is_ascii, .. } = self.screen.theme;
                if self.follows_background {
                    self.screen.theme = Theme::new(background, depth, is_ascii);
                }
                Vec::new()
            }
            Message::Graphics(protocol) => {
                (self.pictures.offered, self.awaits_answers) = (protocol, false);
                Vec::new()
            }
            Message::Encoded(frame, image) => {
                self.encoder.is_busy = false;
                // One drawn for a window that has since changed would scroll the screen.
                if frame.cells.area.as_size() == self.screen.size {
                    self.show(frame, image)?;
                }
                Vec::new()
            }
            Message::Signal(Signal::Resize) => {
                self.screen.size = crossterm::terminal::size()?.into();
                vec![Effect::Repaint]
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
                Effect::TogglePictures => self.explorer.workspace.tell(self.pictures.toggle(&self.screen.theme)),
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

    fn swallow_answers(&self) {
        while self.awaits_answers
            && let Ok(message) =
                self.messages.recv_timeout(LAST_CALL_FOR_ANSWERS.saturating_sub(self.started.elapsed()))
            && !matches!(message, Message::Graphics(_))
        {}
    }
}
