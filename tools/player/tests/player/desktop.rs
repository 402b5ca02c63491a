//! A private X server and sound server, and the test card running on them.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Only there so that a broken player fails the test instead of hanging it.
const GIVE_UP: Duration = Duration::from_secs(120);

/// Whether all of these are installed. In CI they must be.
pub fn has_programs(names: &[&str]) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_missing = |name: &&&str| !env::split_paths(&path).any(|dir| dir.join(name).is_file());
    let Some(missing) = names.iter().find(is_missing) else {
        return true;
    };
    assert!(
        env::var_os("CI").is_none(),
        "CI must have `{missing}` installed"
    );
    eprintln!("skipped: `{missing}` is not installed");
    false
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < GIVE_UP, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A child process that ends with the test.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> (Process, ChildStdout) {
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = child.stdout.take().unwrap();
        (Process(child), output)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Display {
    name: String,
    _server: Process,
}

impl Display {
    pub fn start() -> Display {
        let arguments = "-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' ');
        let (server, output) =
            Process::start(Command::new("Xvfb").args(arguments).stderr(Stdio::null()));
        let number = BufReader::new(output)
            .lines()
            .next()
            .expect("Xvfb did not start")
            .unwrap();
        Display {
            name: format!(":{number}"),
            _server: server,
        }
    }

    /// Waits for the window with this title, gives it the keyboard and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let found = self.xdotool(&["search", "--sync", "--onlyvisible", "--name", title]);
        let window = String::from_utf8(found).unwrap().trim().to_owned();
        self.xdotool(&["windowfocus", "--sync", &window]);
        window
    }

    pub fn xdotool(&self, arguments: &[&str]) -> Vec<u8> {
        self.run("xdotool", arguments)
    }

    /// Three bytes a pixel.
    pub fn screenshot(&self, window: &str) -> Vec<u8> {
        self.run(
            "import",
            &["-silent", "-window", window, "-depth", "8", "rgb:-"],
        )
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        let output = Command::new(program)
            .args(arguments)
            .env("DISPLAY", &self.name)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{program}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }
}

/// PulseAudio with one sink, which goes nowhere but can be recorded.
pub struct SoundServer {
    home: PathBuf,
    _server: Process,
}

impl SoundServer {
    pub fn start() -> SoundServer {
        // Not under `target`, whose path may be too long for a socket.
        let home = env::temp_dir().join(format!("rustrad-player-{}", std::process::id()));
        fs::create_dir_all(&home).unwrap();
        let socket = home.join("socket");
        let mut command = Command::new("pulseaudio");
        isolate(&mut command, &home)
            .args([
                "-n",
                "--daemonize=no",
                "--use-pid-file=no",
                "--exit-idle-time=-1",
            ])
            .args(["-L", "module-null-sink rate=44100 norewinds=1", "-L"])
            .arg(format!(
                "module-native-protocol-unix socket='{}'",
                socket.display()
            ))
            .stderr(Stdio::null());
        let (server, _) = Process::start(&mut command);
        eventually("the sound server listens", || socket.exists());
        SoundServer {
            home,
            _server: server,
        }
    }

    pub fn record(&self) -> Recording {
        let mut command = Command::new("parec");
        self.serve(&mut command)
            .args(["--device=null.monitor", "--latency-msec=20"]);
        let (process, output) = Process::start(command.stderr(Stdio::null()));
        Recording {
            output,
            _process: process,
        }
    }

    fn serve<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        isolate(command, &self.home).env(
            "PULSE_SERVER",
            format!("unix:{}/socket", self.home.display()),
        )
    }
}

impl Drop for SoundServer {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.home);
    }
}

/// Keeps a program away from the developer's own desktop and settings.
fn isolate<'a>(command: &'a mut Command, home: &Path) -> &'a mut Command {
    let path = env::var_os("PATH").unwrap_or_default();
    command
        .env_clear()
        .env("PATH", path)
        .env("HOME", home)
        .env("XDG_RUNTIME_DIR", home);
    command
        .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        .env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
}

pub struct Recording {
    output: ChildStdout,
    _process: Process,
}

impl Recording {
    pub fn take(&mut self, samples: usize) -> Vec<[i16; 2]> {
        let mut bytes = vec![0; samples * 4];
        self.output.read_exact(&mut bytes).unwrap();
        let sample = |bytes: &[u8]| [0, 2].map(|at| i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        bytes.chunks(4).map(sample).collect()
    }
}

/// The test card, in a process of its own.
pub struct Card {
    process: Process,
    lines: Receiver<String>,
}

impl Card {
    pub fn start(display: Option<&Display>, sound: Option<&SoundServer>) -> Card {
        let mut command = Command::new(env::current_exe().unwrap());
        match sound {
            Some(server) => server.serve(&mut command),
            None => command.env_clear(),
        };
        command
            .envs(display.map(|display| ("DISPLAY", &display.name)))
            .stderr(Stdio::piped());
        let (process, output) =
            Process::start(command.args(["--ignored", "--exact", "--nocapture", "card"]));
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Card { process, lines }
    }

    /// Reads on to a line that ends like this.
    pub fn expect(&mut self, ending: &str) -> String {
        let mut passed = Vec::new();
        while let Ok(line) = self.lines.recv_timeout(GIVE_UP) {
            if line.ends_with(ending) {
                return line;
            }
            passed.push(line);
        }
        panic!("no line ends with {ending:?} in {passed:#?}");
    }

    /// All of its standard error, once it has ended.
    pub fn errors(&mut self) -> String {
        std::io::read_to_string(self.process.0.stderr.take().unwrap()).unwrap()
    }
}
