//! Takes the terminal over, and gives it back on every way out. All that is specific to Unix is here.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering},
};

use crossterm::{
    cursor, event, execute, queue,
    terminal::{self, BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate},
};
use ratatui::{
    backend::{Backend, CrosstermBackend},
    buffer::Buffer,
};

/// Whether there is anything to undo. The panic hook has no guard at hand.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// The terminal, in raw mode and on the alternate screen, until this is dropped or any thread panics.
pub struct Guard {
    captures_mouse: bool,
    on_screen: Option<Buffer>,
}

impl Guard {
    /// Takes the terminal over.
    pub fn enter(captures_mouse: bool) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            // If it was the worker, the loop would wait for its answer for ever.
            std::process::exit(101);
        }));
        // We have chosen the colours already. Under NO_COLOR, crossterm's own check would also clear bold and reverse.
        crossterm::style::force_color_output(true);
        let mut guard = Self { captures_mouse, on_screen: None };
        guard.take()?;
        Ok(guard)
    }

    fn take(&mut self) -> io::Result<()> {
        terminal::enable_raw_mode()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        // The old Windows console has no bracketed paste, and is usable without.
        _ = execute!(io::stdout(), event::EnableBracketedPaste);
        self.forget_screen();
        if self.captures_mouse { self.capture_mouse(true) } else { Ok(()) }
    }

    pub(super) fn capture_mouse(&mut self, is_wanted: bool) -> io::Result<()> {
        self.captures_mouse = is_wanted;
        if is_wanted {
            execute!(io::stdout(), event::EnableMouseCapture)
        } else {
            execute!(io::stdout(), event::DisableMouseCapture)
        }
    }

    /// Asks for the colour of the background, and says whether it did. The answer arrives as input.
    #[expect(clippy::unused_self, reason = "the answer would be echoed unless the terminal is taken")]
    pub(super) fn ask_background(&mut self) -> io::Result<bool> {
        // The Linux console would print a part of the question.
        let can_ask = cfg!(unix) && std::env::var("TERM").is_ok_and(|term| !["linux", "dumb"].contains(&&*term));
        if can_ask {
            execute!(io::stdout(), crossterm::style::Print("\x1b]11;?\x1b\\"))?;
        }
        Ok(can_ask)
    }

    pub(super) fn forget_screen(&mut self) {
        self.on_screen = None;
    }

    /// Writes what differs from the last frame, in one piece, and nothing at all if nothing does.
    pub(super) fn show(&mut self, frame: Buffer) -> io::Result<()> {
        if self.on_screen.as_ref() == Some(&frame) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        let before = self.on_screen.take().filter(|before| before.area == frame.area);
        if before.is_none() {
            queue!(bytes, Clear(ClearType::All))?;
        }
        let before = before.unwrap_or_else(|| Buffer::empty(frame.area));
        CrosstermBackend::new(&mut bytes).draw(before.diff(&frame).into_iter())?;
        queue!(bytes, EndSynchronizedUpdate)?;
        self.on_screen = Some(frame);
        let mut out = io::stdout().lock();
        out.write_all(&bytes)?;
        out.flush()
    }

    /// Stops the process as Ctrl-Z does, and returns when it is continued.
    pub(super) fn suspend(&mut self) -> io::Result<()> {
        give_back();
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        self.take()
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        give_back();
    }
}

/// The terminal may be gone, so each step is tried on its own and none may fail loudly.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        _ = execute!(io::stdout(), event::DisableMouseCapture);
        _ = execute!(io::stdout(), event::DisableBracketedPaste);
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        _ = terminal::disable_raw_mode();
    }
}

#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub(super) enum Signal {
    Suspend,
    End(i32),
}

#[cfg(unix)]
pub(super) fn watch_signals(tell: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        signals
            .forever()
            .for_each(|signal| tell(if signal == SIGTSTP { Signal::Suspend } else { Signal::End(signal) }));
    });
    Ok(())
}

#[cfg(not(unix))]
pub(super) fn watch_signals(_tell: impl Fn(Signal)) -> io::Result<()> {
    Ok(())
}

/// Ends the process as `signal` would have, so that a shell reports it truly.
pub(super) fn die_of(signal: i32) {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal);
}
