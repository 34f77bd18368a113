//! Opens a map in headless Chromium, and drives it through the DevTools protocol.
//!
//! Keys and clicks go the way of a user's, so that the browser itself moves the focus and types.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, fs};

/// Chromium must reach for no network of its own accord.
const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
];

/// The protocol runs over the descriptors 3 and 4, which only a shell can hand on without `unsafe`.
const LAUNCHER: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub fn regdef(args: &[&str]) -> String {
    try_regdef(args).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The command's output, or else its errors.
pub fn try_regdef(args: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_regdef"));
    command.args(args).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files"));
    let output = command.output().unwrap();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(errors) }
}

/// Opens the map of `source` at `fragment`, and gives what `steps` return.
pub fn visit(source: &str, fragment: &str, steps: &str) -> Value {
    Page::open(source, fragment).run(steps)
}

pub struct Page {
    browser: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    folder: tempfile::TempDir,
}

impl Page {
    /// Opens the map of `source`, which flags may follow, at `fragment`.
    pub fn open(source: &str, fragment: &str) -> Self {
        let script = format!("<script>{}</script></head>", include_str!("helpers.js"));
        let args: Vec<_> = ["map", "-o", "-"].into_iter().chain(source.split(' ')).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("map.html");
        fs::write(&path, regdef(&args).replacen("</head>", &script, 1)).unwrap();
        fs::write(folder.path().join("elsewhere.html"), script).unwrap();

        let mut command = Command::new("sh");
        command.args(["-c", LAUNCHER, "sh"]).arg(find_chromium());
        command.args(FLAGS).args(is_root(&path).then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        command.arg("about:blank").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut browser = command.spawn().unwrap();
        let replies = BufReader::new(browser.stdout.take().unwrap());
        let mut page = Self { browser, replies, session: None, calls: 0, folder };

        let target = page.call("Target.createTarget", json!({ "url": "about:blank" }));
        let request = json!({ "targetId": target["targetId"], "flatten": true });
        page.session = Some(page.call("Target.attachToTarget", request)["sessionId"].take());
        page.call("Page.enable", json!({}));
        page.resize(1400, 900).load(&format!("map.html#{fragment}"));
        page
    }

    /// Goes to another file of the test's folder.
    pub fn load(&mut self, file: &str) -> &mut Self {
        let url = format!("file://{}/{file}", self.folder.path().display());
        self.send("Page.navigate", json!({ "url": url }));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
        self
    }

    /// Goes back from another file.
    pub fn back(&mut self) -> &mut Self {
        self.send("Runtime.evaluate", json!({ "expression": "history.back()" }));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
        self
    }

    pub fn resize(&mut self, width: u32, height: u32) -> &mut Self {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
        self
    }

    /// Gives what `steps` return. They are the body of an async function that can use
    /// `helpers.js`. Any error or request of the page fails the test.
    pub fn run(&mut self, steps: &str) -> Value {
        let expression = format!("report(async () => {{ {steps} }})");
        let request =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.call("Runtime.evaluate", request);
        assert_eq!(reply["result"]["value"]["problems"], json!([]), "{reply}");
        reply["result"]["value"]["found"].take()
    }

    pub fn get(&mut self, expression: &str) -> Value {
        self.run(&format!("await settle(); return {expression};"))
    }

    /// Presses each of the keys that `keys` has between its spaces.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        keys.split(' ').for_each(|key| self.stroke(key));
        self
    }

    /// Presses the key of each character.
    pub fn write(&mut self, text: &str) -> &mut Self {
        text.chars().for_each(|c| self.stroke(&c.to_string()));
        self
    }

    fn stroke(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "End" => (35, ""),
            "Home" => (36, ""),
            "ArrowLeft" => (37, ""),
            "ArrowUp" => (38, ""),
            "ArrowRight" => (39, ""),
            "ArrowDown" => (40, ""),
            character => (0, character),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Clicks in the middle of what `selector` finds, as the page is scrolled.
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let point = self.get(&format!("middle(all({selector:?})[0])"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": point[0], "y": point[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
        self
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.wait_for(|message| message["id"] == id)["result"].take()
    }

    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        write!(self.browser.stdin.as_ref().unwrap(), "{message}\0").unwrap();
        self.calls
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium has ended");
            let message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["error"].is_null(), "{message}");
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

impl Drop for Page {
    /// Chromium ends when its pipe closes, which `wait` does.
    fn drop(&mut self) {
        _ = self.browser.wait();
    }
}

fn find_chromium() -> PathBuf {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    let mut paths =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.find(|path| path.is_file()).expect("this test needs `chromium` on PATH")
}

/// Chromium's sandbox refuses to run as root. A file that we just made tells who we are.
#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata(own_file).unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}
