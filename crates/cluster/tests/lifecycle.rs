use std::{env, fs, os::unix::net::UnixStream, path::Path, path::PathBuf};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use sidelong_cluster::Cluster;

fn open(folder: &Path) -> anyhow::Result<Cluster> {
    Cluster::open(folder, env::var_os("SIDELONG_PG_BIN").map(PathBuf::from).as_deref())
}

/// The process that answers on the cluster's socket.
fn server(folder: &Path) -> Option<i32> {
    let text = fs::read_to_string(folder.join("postgres/postmaster.pid")).ok()?;
    let lines: Vec<_> = text.lines().collect();
    UnixStream::connect(Path::new(lines[4]).join(".s.PGSQL.5432")).ok()?;
    assert_eq!(lines[5], "", "it must not listen on the network");
    lines[0].parse().ok()
}

#[test]
fn the_last_one_out_stops_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = std::thread::scope(|scope| {
        let first = scope.spawn(|| open(folder.path()).unwrap());
        (open(folder.path()).unwrap(), first.join().unwrap())
    });
    let pid = server(folder.path());
    assert!(pid.is_some());
    drop(first);
    assert_eq!(server(folder.path()), pid);
    drop(second);
    assert_eq!(server(folder.path()), None);
}

#[test]
fn a_killed_server_and_a_stale_pid_file_are_survived() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = open(folder.path()).unwrap();
    let pid = server(folder.path()).unwrap();
    let pid_file = fs::read_to_string(folder.path().join("postgres/postmaster.pid")).unwrap();
    kill(Pid::from_raw(pid), Signal::SIGKILL).unwrap();
    while server(folder.path()).is_some() {
        std::thread::yield_now();
    }
    cluster.revive().unwrap();
    assert!(server(folder.path()).is_some_and(|revived| revived != pid));
    drop(cluster);

    let reused = pid_file.replacen(&pid.to_string(), &std::process::id().to_string(), 1);
    fs::write(folder.path().join("postgres/postmaster.pid"), reused).unwrap();
    let _cluster = open(folder.path()).unwrap();
    assert!(server(folder.path()).is_some());
}

#[test]
fn long_and_awkward_folder_names_work() {
    let root = tempfile::tempdir().unwrap();
    fs::set_permissions(root.path(), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    for name in ["my notes, l'été".to_owned(), "long".repeat(40)] {
        let folder = root.path().join(name);
        let _cluster = open(&folder).unwrap();
        assert!(server(&folder).is_some());
    }
}

#[test]
fn a_cluster_from_another_major_version_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("postgres")).unwrap();
    fs::write(folder.path().join("postgres/PG_VERSION"), "99\n").unwrap();
    let error = open(folder.path()).err().unwrap().to_string();
    assert!(error.contains("Install PostgreSQL 99"), "{error}");
}
