//! The whole terminal, for a view that redraws itself.

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue, style};
use signal_hook::consts::TERM_SIGNALS;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Dropping it gives the terminal back as it was.
pub struct Screen {
    is_terminated: Arc<AtomicBool>,
}

#[derive(PartialEq, Eq)]
pub enum Wake {
    Timeout,
    Resize,
    Quit,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        let screen = Self { is_terminated: Arc::default() };
        for &signal in TERM_SIGNALS {
            signal_hook::flag::register(signal, screen.is_terminated.clone())?;
        }
        terminal::enable_raw_mode()?;
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }

    pub fn height(&self) -> usize {
        // A terminal that nobody has given a size reports 0.
        terminal::size().ok().filter(|&(_, rows)| rows > 0).map_or(24, |(_, rows)| rows.into())
    }

    /// What does not fit is cut off.
    pub fn draw(&self, text: &str) -> io::Result<()> {
        let mut frame = Vec::new();
        for (row, line) in (0..).zip(text.lines().take(self.height())) {
            queue!(
                frame,
                cursor::MoveTo(0, row),
                Clear(ClearType::CurrentLine),
                style::Print(line)
            )?;
        }
        queue!(frame, Clear(ClearType::FromCursorDown))?;
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }

    pub fn wait_until(&self, deadline: Instant) -> io::Result<Wake> {
        const SIGNAL_CHECK: Duration = Duration::from_millis(200);
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            if event::poll(left.min(SIGNAL_CHECK))? {
                match event::read()? {
                    Event::Key(key) if means_quit(key) => return Ok(Wake::Quit),
                    Event::Resize(..) => return Ok(Wake::Resize),
                    _ => {}
                }
            }
            if self.is_terminated.load(Relaxed) {
                return Ok(Wake::Quit);
            } else if left.is_zero() {
                return Ok(Wake::Timeout);
            }
        }
    }
}

fn means_quit(key: KeyEvent) -> bool {
    match key.code {
        KeyCode::Char('q') | KeyCode::Esc => true,
        KeyCode::Char('c') => key.modifiers.contains(KeyModifiers::CONTROL),
        _ => false,
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}
