//! Real prebuilt clients, and the real Nsight Systems as a second opinion.

use super::*;
use nvtxide_tests::{dep, nsys_profile, sqlite_rows};

fn python(script: &str, argument: impl AsRef<OsStr>) -> Seen {
    let folder = scratch();
    let mut run = record(&folder, &[]);
    run.env("NCCL_SOCKET_IFNAME", "lo");
    run.args(["python3", "-c", script])
        .arg(argument)
        .env("PYTHONPATH", dep("clients/python"))
        .succeed();
    Seen::of(&folder)
}

#[test]
fn nccl_records_with_its_payload_fields() {
    let script = "import ctypes as c, sys
nccl = c.CDLL(sys.argv[1])
nccl.ncclGetUniqueId(None)  # Fails, but registers the enums first.
nccl.ncclGroupStart()
nccl.ncclAllReduce(None, None, c.c_size_t(1000), 7, 2, None, None)";
    let seen = python(script, dep("clients/nccl/nvidia/nccl/lib/libnccl.so.2"));
    let reduction = "NCCL:ncclAllReduce {Message size [bytes]=4000 Reduction operation='Max'}";
    assert_eq!(
        seen.lines(),
        ["NCCL:ncclGroupStart", reduction].map(|it| format!("PushPop 0 {it}"))
    );
}

#[test]
fn pypi_nvtx_records_through_all_its_copies() {
    let script = "import nvtx
with nvtx.annotate('outer', color='red', domain='py', category='io', payload=3):
    nvtx.mark('tick', color=0xff000001, payload=0.5)
    nvtx.end_range(nvtx.start_range('loose', color=0xff000002, domain='py'))";
    let seen = python(script, "");
    assert_eq!(seen.processes.len(), 1);
    assert_eq!(
        seen.lines(),
        [
            "PushPop 0 py:outer io #00ff0000 3",
            "Mark 0 tick #ff000001 0.5",
            "StartEnd 0 py:loose #ff000002"
        ]
    );
}

#[test]
fn nsys_sees_the_same_events() {
    let (folder, program) = (scratch(), program("events", Nvtx::Nvidia));
    let database = nsys_profile(folder.path(), &[&program, &"varied"]);
    let query = "with e as (select * from NVTX_EVENTS where eventType in (34, 59, 60))
        select coalesce((select text || ':' from NVTX_EVENTS where eventType = 75 and domainId = e.domainId), '')
                || coalesce(text, (select value from StringIds where id = textId)),
            case eventType when 60 then 0 else (select count(*) from e p where eventType = 59
                and globalTid = e.globalTid and domainId = e.domainId and start < e.start and end > e.start) end,
            color,
            1.0 * coalesce(uint64Value, int64Value, doubleValue, uint32Value, int32Value, floatValue)
        from e order by start";
    record(&folder, &[]).arg(&program).arg("varied").succeed();
    let seen = Seen::of(&folder);
    let ours = seen.rows.iter().map(|row| {
        serde_json::json!([
            row.label,
            row.depth,
            row.color,
            row.payload.as_ref().and_then(Value::as_f64)
        ])
    });
    assert_eq!(serde_json::Value::from_iter(ours), sqlite_rows(&database, query));
}
