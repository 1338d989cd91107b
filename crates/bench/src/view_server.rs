//! Asking `nvtxide view` what its page asks.

use crate::tool::TRACE;
use nvtxide_tests::{command, prefix};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

pub struct Server {
    child: Child,
    address: String,
    folder: String,
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        let mut view = command(prefix("bin/nvtxide"));
        view.args(["view", TRACE, "--no-open", "--port", "0"]).current_dir(folder);
        let mut child = view.stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("Open http://").unwrap();
        let (address, folder) = url.split_once('/').unwrap();
        Self { child, address: address.into(), folder: folder.into() }
    }

    pub fn outline(&self) -> Value {
        serde_json::from_slice(&self.ask(&json!({"ask": "outline"}))).unwrap()
    }

    /// The first outline comes from a sample of the trace.
    pub fn wait_until_read(&self) {
        while self.outline()["isSketch"] == true {
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn ask(&self, question: &Value) -> Vec<u8> {
        let Self { address, folder, .. } = self;
        let body = question.to_string();
        let head = format!(
            "POST /{folder}ask HTTP/1.0\r\nHost: {address}\r\nContent-Length: {}",
            body.len()
        );
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        assert!(response.starts_with(b"HTTP/1.0 200"), "{}", String::from_utf8_lossy(&response));
        response.split_off(response.windows(4).position(|end| end == b"\r\n\r\n").unwrap() + 4)
    }

    pub fn peak_memory(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kib = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
        kib.unwrap().parse::<f64>().unwrap() * 1024.0
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
