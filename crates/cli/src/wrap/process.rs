//! Runs the compiler so that the build tool cannot tell that `usn` stands between them.
//!
//! An untouched command replaces this process. Any other is a child: a request to terminate is passed down to it, and
//! a signal that ends it is passed up. The terminal's signals go to both anyway.

use std::io;
use std::process::{Child, Command, ExitCode, ExitStatus, Output, Stdio};

use anyhow::Context;

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// Returns only if the command cannot be started.
#[cfg(unix)]
pub fn replace(mut command: Command) -> anyhow::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command)).with_context(|| cannot_run(&command))
}

#[cfg(not(unix))]
pub fn replace(command: Command) -> anyhow::Result<ExitCode> {
    run(command).map(exit_code)
}

/// With this process's streams.
pub fn run(command: Command) -> anyhow::Result<ExitStatus> {
    supervise(command, |mut child| child.wait())
}

/// With no input, keeping what it prints.
pub fn capture(mut command: Command) -> anyhow::Result<Output> {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    supervise(command, Child::wait_with_output)
}

fn supervise<T>(mut command: Command, wait: impl FnOnce(Child) -> io::Result<T>) -> anyhow::Result<T> {
    #[cfg(unix)]
    let child = signals::spawn(&mut command);
    #[cfg(not(unix))]
    let child = command.spawn();
    let result = child.and_then(wait);
    #[cfg(unix)]
    signals::forget_child();
    result.with_context(|| cannot_run(&command))
}

/// Whether a signal ended it.
pub fn was_stopped(status: ExitStatus) -> bool {
    status.code().is_none()
}

/// Ends this process by the signal that ended the child, if one did.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    status
        .code()
        .and_then(|code| u8::try_from(code).ok())
        .map_or(ExitCode::FAILURE, ExitCode::from)
}

/// The first message of a failed compiler that says why.
pub fn first_error(output: &Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr);
    let error = said.lines().find_map(|line| line.split_once("error: "));
    error.map_or_else(|| output.status.to_string(), |(_, message)| message.to_owned())
}

#[cfg(unix)]
mod signals {
    use std::io;
    use std::process::{Child, Command};
    use std::sync::{Mutex, MutexGuard, Once, PoisonError};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;
    use signal_hook::consts::SIGTERM;
    use signal_hook::iterator::Signals;

    fn child() -> MutexGuard<'static, Option<Pid>> {
        static CHILD: Mutex<Option<Pid>> = Mutex::new(None);
        CHILD.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static LISTENER: Once = Once::new();
        // Without a listener a request ends only this process, as it would by default.
        LISTENER.call_once(|| drop(listen()));
        let mut running = child();
        command
            .spawn()
            .inspect(|spawned| *running = spawned.id().try_into().ok().map(Pid::from_raw))
    }

    pub fn forget_child() {
        *child() = None;
    }

    fn listen() -> io::Result<()> {
        let mut signals = Signals::new([SIGTERM])?;
        let pass_down = move || {
            for signal in signals.forever() {
                let running = child();
                let _ = running.map(|pid| kill(pid, Signal::SIGTERM));
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        };
        std::thread::Builder::new().spawn(pass_down).map(drop)
    }
}
