//! Takes the terminal over, and gives it back on every way out. All that is specific to Unix is here.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crossterm::{cursor, event, execute, terminal};
use ratatui::buffer::Buffer;

use super::{
    display::Display,
    graphics::{Image, kitty_delete},
};

/// Whether there is anything to undo. The panic hook has no guard at hand.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
/// Kitty keeps an image until it is told not to. The other kinds go with the screen that they are on.
static HAS_KITTY_IMAGE: AtomicBool = AtomicBool::new(false);

/// The terminal, in raw mode and on the alternate screen, until this is dropped or any thread panics.
pub struct Guard {
    captures_mouse: bool,
    display: Display,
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
        let mut guard = Self { captures_mouse, display: Display::default() };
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

    pub(super) fn forget_screen(&mut self) {
        self.display.forget();
    }

    /// Writes what differs from the last frame, in one piece.
    pub(super) fn show(&mut self, cells: Buffer, image: Option<Arc<Image>>) -> io::Result<()> {
        HAS_KITTY_IMAGE.fetch_or(image.as_ref().is_some_and(|image| !image.protocol.replaces_text()), Ordering::SeqCst);
        let mut out = io::stdout().lock();
        out.write_all(&self.display.change_to(cells, image)?)?;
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
        if HAS_KITTY_IMAGE.swap(false, Ordering::SeqCst) {
            _ = execute!(io::stdout(), crossterm::style::Print(kitty_delete()));
        }
        _ = execute!(io::stdout(), event::DisableMouseCapture);
        _ = execute!(io::stdout(), event::DisableBracketedPaste);
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        _ = terminal::disable_raw_mode();
    }
}

#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub(super) enum Signal {
    Suspend,
    Resize,
    End(i32),
}

#[cfg(unix)]
pub(super) fn watch_signals(tell: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH])?;
    std::thread::spawn(move || {
        signals.forever().for_each(|signal| {
            tell(match signal {
                SIGTSTP => Signal::Suspend,
                SIGWINCH => Signal::Resize,
                _ => Signal::End(signal),
            });
        });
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
