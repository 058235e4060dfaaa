use std::{fs, io::Write};

use sidelong_transfer::{Kind, export, write_whole};
use sqlx::PgPool;
use store::{Extent, Page, testing::Fixture};

#[sqlx::test(migrations = false)]
async fn an_export_replaces_an_earlier_export_and_no_other_file(pool: PgPool) {
    let (it, folder) = (Fixture::new(pool).await, tempfile::tempdir().unwrap());
    let write = async |name: &str, kind| {
        let everything = (Default::default(), Page::latest(0));
        let write = async |file: &_| match name.ends_with(".csv") {
            true => Ok(export::sheet(&it.store, &it.actor, everything, None, domain::Tz::UTC, file).await?),
            false => Ok(export::vault(&it.store, &it.actor, Extent::Workspace, file).await?),
        };
        write_whole(&folder.path().join(name), kind, write).await.map_err(|error| error.to_string())
    };
    for name in ["notes.zip", "notes.csv"] {
        fs::write(folder.path().join(name), "").unwrap();
        assert_eq!(write(name, Kind::Export).await.unwrap(), write(name, Kind::Export).await.unwrap());
        assert!(write(name, Kind::Backup).await.unwrap_err().contains("is not an earlier backup"));
    }
    for name in ["thesis.docx", "accounts.csv"] {
        fs::write(folder.path().join(name), "Years of work").unwrap();
        assert!(write(name, Kind::Export).await.unwrap_err().contains("is not an earlier export"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "Years of work");
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_has_no_name_until_it_is_whole_so_that_an_interruption_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let count = || fs::read_dir(folder.path()).unwrap().count();
    let path = folder.path().join("backup.zip");
    let meanwhile = write_whole(&path, Kind::Backup, async |mut file| Ok(file.write_all(b"half").map(|()| count())?));
    assert_eq!((meanwhile.await.unwrap(), count()), (0, 1));
}
