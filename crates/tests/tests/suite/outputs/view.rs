use super::{Recording, perfetto_rows};
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

struct Viewer {
    child: Child,
    printed: String,
    address: String,
    folder: String,
}

impl Viewer {
    fn start(recording: &Recording, flags: &str) -> Self {
        let mut view = recording.command("view", flags);
        let mut child = view.arg("--no-open").stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let printed = Vec::from_iter(lines.take(3).map(Result::unwrap)).join("\n");
        let mut url = printed.split_once("http://").unwrap().1.split('/');
        let (address, folder) = (url.next().unwrap().to_owned(), url.next().unwrap().to_owned());
        Self { child, printed, address, folder }
    }

    /// The head and the body of the response.
    fn request(&self, method: &str, path: &str) -> (String, Vec<u8>) {
        self.send(&format!("{method} {path} HTTP/1.1\r\nHost: {}", self.address), "")
    }

    fn send(&self, head: &str, body: &str) -> (String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let length = body.len();
        write!(stream, "{head}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}")
            .unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let body =
            response.split_off(response.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4);
        (String::from_utf8(response).unwrap(), body)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_page_is_served_only_under_its_path_and_to_loopback_names() {
    let recording = Recording::of_script("push step pop");
    let viewer = Viewer::start(&recording, "--port 0");
    let Viewer { printed, address, folder, .. } = &viewer;
    assert!(printed.starts_with(&format!("Open http://{address}/{folder}/\n")), "{printed}");
    assert!(address.starts_with("127.0.0.1:") && folder.len() == 32, "{printed}");

    let (head, page) = viewer.request("GET", &format!("/{folder}/"));
    let page = String::from_utf8(page).unwrap();
    assert!(head.starts_with("HTTP/1.1 200") && !head.contains("Access-Control"), "{head}");
    assert!(page.contains("<canvas") && !page.contains("https://"));

    let ask = |path: &str, host: &str, question: &str| {
        let (head, body) = viewer.send(&format!("POST {path} HTTP/1.1\r\n{host}"), question);
        (head[9..12].to_owned(), String::from_utf8(body).unwrap())
    };
    let (path, question) = (&format!("/{folder}/ask"), r#"{"ask": "outline"}"#);
    // A tunnel may use another port.
    for host in ["Host: localhost:8000", "Host: 127.0.0.1", "Host: [::1]:9001"] {
        let (status, outline) = ask(path, host, question);
        assert!(status == "200" && outline.contains(r#""ranges":1,"#), "{host}: {outline}");
    }
    for host in ["Host: example.test", "Host: localhost.example.test:9001", "Accept: */*"] {
        assert_eq!(ask(path, host, question).0, "403", "{host}");
    }
    for path in ["/", "/ask", &format!("/{folder}/../ask"), &format!("/{folder}/trace.pftrace")] {
        assert_eq!(ask(path, "Host: localhost", question), ("404".into(), String::new()), "{path}");
    }
    let (status, refusal) = ask(path, "Host: localhost", r#"{"ask": "tile", "from": -1}"#);
    assert!(status == "400" && refusal.contains("malformed"), "{refusal}");
    let extreme = format!(
        r#"{{"ask": "tile", "threads": ["0", "x"], "from": 9, "to": {0}, "grain": {0}, "query": ""}}"#,
        u64::MAX
    );
    let (head, _) = viewer.send(&format!("POST {path} HTTP/1.1\r\nHost: localhost"), &extreme);
    assert!(head.starts_with("HTTP/1.1 200"), "{head}");
}

#[test]
fn perfetto_gets_the_trace_on_loopback_under_a_random_path() {
    let recording = Recording::of_script("push step pop");
    // The second finds the usual port taken.
    let viewers =
        ["--perfetto", "--ui https://ui.perfetto.dev/"].map(|it| Viewer::start(&recording, it));
    assert_ne!(viewers[0].folder, viewers[1].folder);
    for viewer in &viewers {
        let port: u16 = viewer.address.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
        assert!(
            viewer.printed.contains(&format!("ssh -L {port}:127.0.0.1:{port} ")),
            "{}",
            viewer.printed
        );
        assert_eq!(viewer.printed.contains("https://ui.perfetto.dev/#!/?url="), port == 9001);
        let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
        assert!(sockets.contains(&format!(" 0100007F:{port:04X} 00000000:0000 0A ")));

        let (head, body) = viewer.request("GET", &format!("/{}/trace.pftrace", viewer.folder));
        assert!(
            head.contains("Access-Control-Allow-Origin: https://ui.perfetto.dev\r\n"),
            "{head}"
        );
        std::fs::write(recording.path("served"), body).unwrap();
        assert_eq!(
            perfetto_rows(&recording.path("served"), ["select name from slice"]),
            [json!([["step"]])]
        );

        let (_, page) = viewer.request("GET", &format!("/{}/", viewer.folder));
        assert!(
            String::from_utf8(page).unwrap().contains("<iframe src=\"https://ui.perfetto.dev/\"")
        );
        let outside = format!("/{}/../trace", viewer.folder);
        for (method, path) in
            [("POST", "/status"), ("GET", "/"), ("GET", "/trace.pftrace"), ("GET", &outside)]
        {
            let (head, body) = viewer.request(method, path);
            assert!(head.starts_with("HTTP/1.1 404") && body.is_empty(), "{path}: {head}");
        }
    }
}
