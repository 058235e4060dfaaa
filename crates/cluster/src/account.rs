//! The operating-system user that PostgreSQL runs as. It refuses to run as root.

use std::{
    fs,
    os::unix::{
        fs::{DirBuilderExt, MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use nix::unistd::{User, getegid, geteuid};

#[derive(Clone, Copy)]
pub struct Account {
    pub uid: u32,
    gid: u32,
}

impl Account {
    /// The current user, unless that is root: then the owner of the existing cluster, or an unprivileged user.
    pub fn for_cluster(cluster_dir: &Path) -> Result<Self> {
        if !is_root() {
            return Ok(Self { uid: geteuid().as_raw(), gid: getegid().as_raw() });
        }
        if let Ok(existing) = fs::metadata(cluster_dir)
            && existing.uid() != 0
        {
            return Ok(Self { uid: existing.uid(), gid: existing.gid() });
        }
        let user = ["sidelong", "postgres", "nobody"]
            .into_iter()
            .find_map(|name| User::from_name(name).ok().flatten())
            .context("PostgreSQL cannot run as root, and there is no user named sidelong, postgres or nobody")?;
        Ok(Self { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    /// Lets this account pass through the data folder, and checks that it can get that far.
    pub fn admit(self, data_dir: &Path) -> Result<()> {
        if !is_root() {
            return Ok(());
        }
        let mode = fs::metadata(data_dir)?.mode();
        fs::set_permissions(data_dir, fs::Permissions::from_mode(mode | 0o011))?;
        ensure!(
            self.command(Path::new("test")).arg("-x").arg(data_dir).status()?.success(),
            "PostgreSQL runs as an unprivileged user, who cannot reach {}. \
             Set SIDELONG_DATA_DIR to a folder outside root's private ones, such as /var/lib/sidelong",
            data_dir.display()
        );
        Ok(())
    }

    /// Makes a folder that only this account can enter, and refuses one that somebody else made.
    pub fn private_dir(self, path: &Path) -> Result<()> {
        if fs::symlink_metadata(path).is_err() {
            fs::DirBuilder::new()
                .mode(0o700)
                .create(path)
                .with_context(|| format!("cannot create {}", path.display()))?;
            std::os::unix::fs::lchown(path, Some(self.uid), Some(self.gid))?;
        }
        let found = fs::symlink_metadata(path)?;
        ensure!(found.is_dir() && found.uid() == self.uid, "{} belongs to another user", path.display());
        Ok(fs::set_permissions(path, fs::Permissions::from_mode(0o700))?)
    }

    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        // Its own process group keeps Ctrl-C from reaching it halfway through a start or a stop.
        command.current_dir("/").stdin(Stdio::null()).process_group(0).env("LC_ALL", "C");
        for (name, _) in std::env::vars_os() {
            if ["PG", "SIDELONG_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        if is_root() {
            command.uid(self.uid).gid(self.gid);
        }
        command
    }
}

pub fn is_root() -> bool {
    geteuid().is_root()
}
