//! Creates, starts and stops the server process. Callers hold the control lock.

use std::{
    fs,
    os::unix::{fs::MetadataExt, net::UnixStream},
    path::{Path, PathBuf},
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use nix::{sys::signal::kill, unistd::Pid};

use crate::{account::Account, binaries};

pub const FOLDER: &str = "postgres";
pub const ROLE: &str = "sidelong";
/// Only names the socket file. Nothing listens on the network.
pub const PORT: u16 = 5432;

/// A socket's whole path must fit in about 100 bytes.
const LONGEST_SOCKET_DIR: usize = 85;
/// Recovery after a power cut can take this long.
const PATIENCE: Duration = Duration::from_secs(300);
const START_ATTEMPTS: u32 = 10;

pub struct Postmaster {
    data_dir: PathBuf,
    cluster_dir: PathBuf,
    bin_dir: PathBuf,
    account: Account,
}

/// What `postmaster.pid` says.
struct PidFile {
    pid: i32,
    socket_dir: PathBuf,
    ready: bool,
}

impl Postmaster {
    pub fn prepare(data_dir: &Path, bin_dir: Option<&Path>) -> Result<Self> {
        let cluster_dir = data_dir.join(FOLDER);
        let account = Account::for_cluster(&cluster_dir)?;
        account.admit(data_dir)?;
        let major = match fs::read_to_string(cluster_dir.join("PG_VERSION")) {
            Ok(text) => Some(text.trim().parse().context("PG_VERSION in the data folder is damaged")?),
            Err(_) if !cluster_dir.exists() => None,
            Err(error) => return Err(error).context(format!("cannot read the cluster in {}", cluster_dir.display())),
        };
        let bin_dir = binaries::find(bin_dir, major, account)?;
        let postmaster = Self { data_dir: data_dir.to_owned(), cluster_dir, bin_dir, account };
        if major.is_none() {
            postmaster.create()?;
        }
        Ok(postmaster)
    }

    /// Builds the cluster aside and then renames it, so an interrupted first start leaves nothing half made.
    fn create(&self) -> Result<()> {
        let draft = self.data_dir.join("postgres.new");
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        self.account.private_dir(&draft)?;
        // Trust is safe because the socket's folder is closed to other users.
        let options = ["--encoding=UTF8", "--locale=C", "--auth=trust", "--username", ROLE, "--pgdata"];
        run(self.program("initdb").args(options).arg(&draft))?;
        Ok(fs::rename(draft, &self.cluster_dir)?)
    }

    /// Returns the folder of the socket.
    pub fn ensure_running(&self) -> Result<PathBuf> {
        let deadline = Instant::now() + PATIENCE;
        while let Some(found) = self.pid_file().filter(|found| is_postgres(found.pid)) {
            if found.ready && UnixStream::connect(found.socket_dir.join(format!(".s.PGSQL.{PORT}"))).is_ok() {
                return Ok(found.socket_dir);
            }
            // Ready but deaf: after a reboot the number may belong to another cluster. PostgreSQL sorts that out.
            if found.ready {
                break;
            }
            ensure!(Instant::now() < deadline, "PostgreSQL (process {}) neither starts nor stops", found.pid);
            sleep(Duration::from_millis(50));
        }
        self.start()
    }

    fn start(&self) -> Result<PathBuf> {
        let socket_dir = self.socket_dir()?;
        self.account.private_dir(&socket_dir)?;
        // PostgreSQL takes a zombie, or a stranger with the same process number, for itself. Its shared memory still
        // keeps it from starting beside a real predecessor.
        if self.pid_file().is_none_or(|found| !is_postgres(found.pid)) {
            _ = fs::remove_file(self.cluster_dir.join("postmaster.pid"));
            _ = fs::remove_file(socket_dir.join(format!(".s.PGSQL.{PORT}.lock")));
        }
        let log = self.cluster_dir.join("server.log");
        let options = format!("-c listen_addresses='' -p {PORT} -k \"$SOCKET_DIR\"");
        let mut command = self.control("start");
        // pg_ctl hands its options to a shell, so the path travels in the environment. The quotes are PostgreSQL's.
        command.env("SOCKET_DIR", format!("\"{}\"", socket_dir.display())).args(["-o", &options, "-l"]).arg(&log);
        // The backends of a killed server take a moment to notice and leave.
        for _ in 0..START_ATTEMPTS {
            if run(&mut command).is_ok() {
                return Ok(socket_dir);
            }
            sleep(Duration::from_millis(300));
        }
        let text = fs::read_to_string(&log).unwrap_or_default();
        let reason = text.lines().rfind(|line| line.contains("FATAL")).unwrap_or("it gave no reason");
        bail!("PostgreSQL did not start: {reason} (see {})", log.display())
    }

    pub fn stop(&self) -> Result<()> {
        if self.pid_file().is_some_and(|found| is_postgres(found.pid)) {
            run(self.control("stop").args(["-m", "fast"]))?;
        }
        _ = fs::remove_dir(self.socket_dir()?);
        Ok(())
    }

    /// In the data folder, unless that path is too long or too odd for a socket.
    fn socket_dir(&self) -> Result<PathBuf> {
        let inside = self.data_dir.join("socket");
        if inside.to_str().is_some_and(|path| path.len() <= LONGEST_SOCKET_DIR && !path.contains('"')) {
            return Ok(inside);
        }
        let identity = fs::metadata(&self.data_dir)?;
        Ok(format!("/tmp/sidelong-{}-{:x}-{:x}", self.account.uid, identity.dev(), identity.ino()).into())
    }

    fn pid_file(&self) -> Option<PidFile> {
        let text = fs::read_to_string(self.cluster_dir.join("postmaster.pid")).ok()?;
        let line = |index| text.lines().nth(index).unwrap_or_default();
        Some(PidFile { pid: line(0).parse().ok()?, socket_dir: line(4).into(), ready: line(7).trim() == "ready" })
    }

    fn control(&self, action: &str) -> Command {
        let mut command = self.program("pg_ctl");
        command.args([action, "-s", "-w", "-t", &PATIENCE.as_secs().to_string(), "-D"]).arg(&self.cluster_dir);
        command
    }

    fn program(&self, name: &str) -> Command {
        self.account.command(&self.bin_dir.join(name))
    }
}

fn is_postgres(pid: i32) -> bool {
    if !Path::new("/proc/self/stat").exists() {
        return kill(Pid::from_raw(pid), None).is_ok();
    }
    fs::read_to_string(format!("/proc/{pid}/stat"))
        .is_ok_and(|stat| stat.contains("(postgres) ") && !stat.contains(") Z "))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}
