//! Builds a small course with the real templates, scripts and styles.

use site::{Faults, Files, Program};

/// Three lines, so a body's first line is line 4.
const FRONT: &str = "+++\ndescription = \"A lesson.\"\n+++\n";

/// The project's `www/` with these lessons in place of its own Markdown.
fn sources(lessons: &[(&str, &str)]) -> Files {
    let mut sources = site::read_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../../www").as_ref()).unwrap();
    sources.retain(|path, _| !path.ends_with(".md"));
    let home = "+++\ntitle = \"Home\"\ndescription = \"Home.\"\nlayout = \"home\"\n+++\n";
    sources.insert("pages/index.md".into(), home.into());
    sources
        .insert("pages/playground.md".into(), "+++\ntitle = \"Play\"\ndescription = \"Play.\"\n+++\n".into());
    for (name, body) in lessons {
        sources.insert(format!("lessons/{name}.md"), format!("{FRONT}{body}").into());
    }
    sources
}

fn build(sources: &Files) -> Result<Files, Faults> {
    site::build(sources, &Program::default())
}

fn page(lessons: &[(&str, &str)], address: &str) -> String {
    String::from_utf8(build(&sources(lessons)).unwrap().remove(address).unwrap()).unwrap()
}

#[track_caller]
fn assert_renders(body: &str, expected: &str) {
    let html = page(&[("euler", body), ("pursuit", "## Capture")], "euler.html");
    assert!(html.contains(expected), "no {expected} in {html}");
}

#[track_caller]
fn assert_fails(sources: &Files, beginning: &str) {
    let faults = build(sources).map(|_| ()).unwrap_err().to_string();
    assert!(faults.starts_with(beginning), "{faults}");
}

#[test]
fn a_fault_in_a_body_names_its_file_and_line() {
    for (body, line, cause) in [
        ("Fine.\n\nBad $\\frak2{$ maths $\\nosuch$.", 6, "bad maths"),
        ("$$\na +\n\\nosuch\n$$", 6, "bad maths"),
        ("$$\na\n+ b\n$$", 4, "bad maths: this $ has no partner"),
        ("One\nlone $x + 1 here.", 5, "bad maths: this $ has no partner"),
        ("See $\\eqref{nothing}$.", 4, "bad maths"),
        ("## The $\\nosuch$ case", 4, "bad maths"),
        ("Text.\n\n```lab\nid = \"a\"\ntitle = = 3\n```", 8, "bad lab"),
        (
            "```lab\nid = 'a'\ntitle = 'A'\nmodel = '''\ny(0) = 1\ny' = -rate y\n'''\n[[view]]\nkind = 'time'\n```",
            9,
            "bad lab: rate",
        ),
        (
            "```lab\nid = 'a'\ntitle = 'A'\nmodel = \"y' = y; y(0) = 1\"\n[[view]]\nkind = 'phase'\n```",
            8,
            "bad lab: A phase plane needs two",
        ),
        (
            "```lab\nid = 'a'\ntitle = 'A'\n[[view]]\nkind = 'time'\nshows = []\n```",
            9,
            "bad lab: unknown field `shows`",
        ),
        ("$$\\begin{aligned} \\textstyle a &= 1 \\end{aligned}$$", 4, "bad maths: it cannot be set"),
        ("\n[a](nowhere.html)", 5, "broken link `nowhere.html`"),
        ("[a](errors.html)", 4, "broken link `errors.html`"),
        ("[a](/index.html)", 4, "broken link"),
        ("[a](index.html#nothing)", 4, "broken link"),
        ("[a](#nothing)", 4, "broken link"),
        ("![a](nothing.png)", 4, "broken link"),
        ("An <a href=\"nowhere.html\">anchor</a>", 4, "broken link"),
        ("[a](lesson:nothing)", 4, "broken link"),
        ("[a](lesson:euler#nothing)", 4, "broken link"),
        ("[RK9](method:rk9)", 4, "there is no method `rk9`"),
        ("::: aside\n\nText.\n\n:::", 4, "`aside` is not a callout"),
        ("\n::: try\n\nText.", 5, "this callout is never closed"),
        ("::: try\nText.\n\n:::", 4, "leave a blank line"),
        ("::: try\n\nText.\n:::", 4, "this callout is never closed"),
        ("Text.\n\n:::", 6, "there is no callout to close"),
        ("# Title", 4, "the title is the only"),
    ] {
        assert_fails(&sources(&[("euler", body)]), &format!("lessons/euler.md:{line}: {cause}"));
    }
}

#[test]
fn a_fault_in_any_other_source_names_its_place() {
    for (path, text, expected) in [
        ("lessons/euler.md", "No front matter.", ":1: a page begins"),
        ("lessons/euler.md", "+++\ndescription = \"a\"\ncolour = 1\n+++\n", ":3: unknown field `colour`"),
        ("lessons/oiler.md", FRONT, ":1: course.toml has no lesson named `oiler`"),
        ("pages/more.md", FRONT, ":1: the front matter needs a `title`"),
        ("course.toml", "\nparts = 3", ":2: "),
        ("styles/more.css", "\na { background: url(\"../gone.svg\") }", ":2: there is no gone.svg"),
        ("templates/home.html", "\n{{ nothing.here }}", ":2: "),
    ] {
        let mut sources = sources(&[]);
        sources.insert(path.into(), text.into());
        assert_fails(&sources, &format!("{path}{expected}"));
    }
    assert_fails(
        &sources(&[("euler", "## Twice\n\n## Twice")]),
        "lessons/euler.md: two things have the id `twice`",
    );
}

#[test]
fn all_faults_are_reported_at_once() {
    let faults = build(&sources(&[("euler", "$\\a$\n$\\nosuch$"), ("pursuit", "$\\nosuch$")])).unwrap_err();
    assert_eq!(faults.0.iter().map(|fault| fault.line.unwrap()).collect::<Vec<_>>(), [4, 5, 4]);
}

#[test]
fn the_conventions_render() {
    assert_renders("So ($x$), then", "So <span class=\"unbroken\">(<math><mi>x</mi></math>),</span> then");
    assert_renders("$$x$$", "<span class=\"formula scrolls\"><math display=\"block\">");
    assert_renders("$$x \\qquad y$$", "<mi>x</mi></math><math display=\"block\"><mi>y</mi>");
    assert_renders("$$\\sqrt{x \\qquad y}$$", "<mi>x</mi><mspace");
    assert_renders("It costs \\$5.", "It costs $5.");
    assert_renders("[RK4](method:rk4)", "<span class=\"method ink-blue\" data-method=\"rk4\">RK4</span>");
    assert_renders("[*on*](lesson:pursuit#capture)", "<a href=\"pursuit.html#capture\"><em>on</em></a>");
    assert_renders("See [errors](lesson:errors).", "<p>See errors.</p>");
    assert_renders("## Euler's *idea*", "<a href=\"#eulers-idea\">Euler’s <em>idea</em></a>");
    assert_renders("## Idea {#why}\n\n[up](#why)", "<h2 id=\"why\">Idea</h2>");
    assert_renders("::: slip On $h$\n\nText.\n\n:::", "A common slip</span> <strong>On <math>");
    assert_renders("::: summary\n\n- One.\n\n:::", "<a href=\"#summary\">Summary</a>");
    assert_renders("| a |\n|--:|\n| 1 |", "<div class=\"table scrolls\"><table>");
}

#[test]
fn previous_and_next_pass_over_unwritten_lessons() {
    let lessons = [("euler", ""), ("adaptive", ""), ("fly", "")];
    let middle = page(&lessons, "adaptive.html");
    assert!(
        middle.contains("rel=\"prev\" href=\"euler.html\"")
            && middle.contains("rel=\"next\" href=\"fly.html\"")
    );
    assert!(!page(&lessons, "euler.html").contains("rel=\"prev\""));
    assert!(!page(&lessons, "fly.html").contains("rel=\"next\""));
    assert!(!page(&lessons, "index.html").contains("errors.html"));
}

#[test]
fn windows_line_endings_change_nothing() {
    let mut sources = sources(&[("euler", "::: try\n\n$$\nx\n$$\n\n:::\n")]);
    let expected = build(&sources).unwrap();
    let lesson = sources.get_mut("lessons/euler.md").unwrap();
    *lesson = str::from_utf8(lesson).unwrap().replace('\n', "\r\n").into();
    assert!(build(&sources).unwrap() == expected);
}

#[test]
fn a_changed_font_renames_the_stylesheet_and_the_worker_keeps_its_name() {
    let stylesheet = |site: &Files| site.keys().find(|name| name.starts_with("styles.")).unwrap().clone();
    let mut sources = sources(&[]);
    let before = build(&sources).unwrap();
    sources.insert("fonts/math.woff2".into(), "changed".into());
    sources.insert("offline.js".into(), "as is".into());
    let after = build(&sources).unwrap();
    assert_ne!(stylesheet(&before), stylesheet(&after));
    assert_eq!(after["offline.js"], b"as is");
}

#[test]
fn publishing_removes_stale_pages_and_keeps_the_wasm() {
    let out = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("published");
    let www = &out.with_file_name("sources");
    std::fs::remove_dir_all(&out).ok();
    std::fs::remove_dir_all(www).ok();
    for (name, bytes) in sources(&[]) {
        std::fs::create_dir_all(www.join(&name).parent().unwrap()).unwrap();
        std::fs::write(www.join(name), bytes).unwrap();
    }
    assert!(site::publish(www, &out).unwrap_err().to_string().contains("there is no wasm here"));

    let (kept, stale) = (["web-1_bg.wasm", "web-1.js"], ["shell.html", "gone.html", "styles.0123456789.css"]);
    std::fs::create_dir_all(&out).unwrap();
    for name in
        kept.iter().chain(&stale).chain(&["tools_bg.wasm", "tools.js", "composer_bg.wasm", "composer.js"])
    {
        std::fs::write(out.join(name), "<body><script>reload</script></body>").unwrap();
    }
    site::publish(www, &out).unwrap();

    let files = site::read_folder(&out).unwrap();
    assert!(kept.iter().all(|name| files.contains_key(*name)));
    assert!(!stale.iter().any(|name| files.contains_key(*name)));
    let home = str::from_utf8(&files["index.html"]).unwrap();
    assert!(home.contains("data-wasm=\"web-1_bg.wasm\"") && home.contains("<script>reload</script>"));

    let tools: Vec<_> = files.keys().filter(|name| name.starts_with("tools")).collect();
    assert!(tools.len() == 2 && !files.contains_key("tools.js"), "{tools:?}");
    site::publish(www, &out).unwrap();
    let again = site::read_folder(&out).unwrap();
    for name in tools {
        let is_named_in = |file: &str| str::from_utf8(&again[file]).unwrap().contains(name);
        assert!(again.contains_key(name) && is_named_in("index.html") && is_named_in("offline.js"), "{name}");
    }
}

#[test]
fn following_the_authoring_guide_gives_a_lesson_with_a_lab_and_a_question() {
    let guide = include_str!("../../../docs/authoring.md");
    let block =
        |opening: &str, closing: &str| guide.split_once(opening).unwrap().1.split_once(closing).unwrap().0;
    let mut sources = sources(&[("project", "")]);
    sources.get_mut("course.toml").unwrap().extend(block("```toml", "```").bytes());
    sources.insert("lessons/tank.md".into(), block("````markdown\n", "````").into());
    let site = build(&sources).unwrap();
    let text = |name: &str| String::from_utf8_lossy(&site[name]).into_owned();
    // √y falls from 2 to 0.1 at the rate k/2, and to √2 by the time that the tank is half empty.
    for expected in [
        "<b>Lesson 26</b>",
        "data-lab=\"tank\"",
        "t = 7.6: a centimetre is left",
        "data-question=\"half-empty\"",
        "2.343",
    ] {
        assert!(text("tank.html").contains(expected), "{expected}");
    }
    assert!(text("index.html").contains("tank.html") && text("project.html").contains("tank.html"));
}

#[test]
fn a_lesson_links_a_term_once_in_its_prose_unless_it_defines_it() {
    let body = "## Stiff\n\n[stiff](index.html), stiffness, `stiff`; Stiff and stiff saddles.";
    let mut sources = sources(&[("euler", body), ("stiffness", body)]);
    let glossary =
        "+++\ntitle = 'G'\ndescription = 'G'\n+++\n\n## Saddle\n\n## Stiff\n\n[Here](lesson:stiffness).";
    sources.insert("pages/glossary.md".into(), glossary.into());
    let site = build(&sources).unwrap();
    let text = |name: &str| String::from_utf8_lossy(&site[name]).into_owned();
    let linked = "; <a class=\"term\" href=\"glossary.html#stiff\">Stiff</a> and stiff <a class=\"term\" href=\"glossary.html#saddle\">saddles</a>.";
    assert!(text("euler.html").contains(linked));
    assert_eq!(
        ["euler.html", "stiffness.html"].map(|name| text(name).matches("class=\"term\"").count()),
        [2, 1]
    );
}
