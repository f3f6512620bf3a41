//! `verified` and `confirmed` are said only of what is really there.

use crate::support::{Models, Setup, Site, Text};

#[test]
fn expected_text_must_be_text_that_a_person_could_see() {
    let (site, models) = (Site::new(), Models::new());
    let mut bot =
        site.open(&models.script(&[&[("operation", "BLOCKED")]]).for_jev(&Setup::new()), "");
    let styled = |style| format!("<div style='{style}'>Thank you</div>");
    let inside =
        |outer, inner| format!("<div style='{outer}'><div style='{inner}'>Thank you</div></div>");
    let framed = |style| format!("<iframe style='{style}' srcdoc='Thank you'></iframe>");
    let back = "backface-visibility:hidden;transform:rotateY(180deg)";
    let seen = [
        "<p>Thank <b>you</b>, Ada".into(),
        "<p>Thank <a href=/>you</a>".into(),
        "<p>Thank <span style='display:inline-block'>you</span>".into(),
        "<p>Thank<br>you".into(),
        "<h1>Thank you</h1>".into(),
        "<button>Thank you</button>".into(),
        "<label>Thank you <input></label>".into(),
        "<title>Thank you</title>".into(),
        styled("margin-top:5000px"),
        styled("margin-left:5000px;width:200px"),
        styled("position:fixed;bottom:0"),
        styled("clip-path:inset(0 round 4px)"),
        styled("color:transparent;background:red;background-clip:text"),
        inside("height:50px;overflow:auto", "margin-top:900px"),
        inside("height:50px;overflow:hidden", "position:fixed;top:300px"),
        inside("height:50px;overflow:hidden", "position:absolute;top:300px"),
        format!(
            "<style>body {{ overflow: hidden; height: 100vh }}</style>{}",
            inside("height:100%;overflow:auto", "margin-top:4000px")
        ),
        inside("height:50px;overflow:auto;clip-path:inset(0 round 8px)", "margin-top:900px"),
        inside("transform:rotateY(180deg);transform-style:preserve-3d", back),
        framed(""),
    ];
    let unseen = [
        "<p>Thank yourself".into(),
        "<button>Thank</button><button>you</button>".into(),
        "<table><tr><td>Thank<td>you</table>".into(),
        "<input placeholder='Thank you'>".into(),
        "<button aria-label='Thank you'>×</button>".into(),
        "<img alt='Thank you' width=20 height=20>".into(),
        "<p>Thank you</p><script>document.designMode = 'on'</script>".into(),
        styled("transform:scale(0)"),
        styled("position:absolute;top:-200px"),
        styled("position:absolute;left:-9999px"),
        styled("text-indent:-9999px"),
        styled("clip-path:inset(100%)"),
        styled("clip-path:circle(0)"),
        styled("position:absolute;clip:rect(0,0,0,0)"),
        styled("font-size:0"),
        styled("filter:opacity(0)"),
        styled(back),
        format!(
            "<style>body {{ overflow: hidden; height: 100vh }}</style>{}",
            styled("position:absolute;top:100%")
        ),
        styled("color:transparent"),
        inside("width:400px;overflow:hidden", "margin-left:400px;width:400px"),
        inside("height:30px;overflow:hidden", "margin-top:40px"),
        framed("position:absolute;left:-9999px"),
    ];
    let pages = seen.iter().map(|html| (html, true)).chain(unseen.iter().map(|html| (html, false)));
    let is_wrong = |(number, (html, is_seen)): &(usize, (&String, bool))| {
        let path = format!("/{number}");
        bot.ok(&format!(
            "await tab.goto('{}')",
            site.page(&path, &format!("{html}<p>End")).url(&path)
        ));
        let result = bot.value("tab.act('Go', {expect: {text: 'Thank you'}})");
        result["code"] != if *is_seen { "matched" } else { "blocked" }
    };
    let wrong: Vec<_> = pages.enumerate().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_value_that_the_page_takes_back_is_not_confirmed() {
    let (site, setup) = (Site::new(), Setup::new());
    let mut bot = site.open(&setup, "");
    for (number, later) in ["queueMicrotask", "setTimeout"].into_iter().enumerate() {
        let html = format!(
            "<body oninput='{later}(() => form.reset())'><form id=form><select aria-label=Size><option>S<option>L</select>
            <input type=date aria-label=Day><input aria-label=Name><input type=checkbox aria-label=Agree></form>"
        );
        let path = format!("/{number}");
        bot.ok(&format!("await tab.goto('{}')", site.page(&path, &html).url(&path)));
        for (label, value) in
            [("Size", "L"), ("Day", "2030-01-02"), ("Name", "Ada"), ("Agree", "true")]
        {
            bot.ok(&format!("await tab.setValue({{label: '{label}'}}, '{value}')"))
                .has("read before more input");
        }
    }
}

#[test]
fn a_spin_button_that_took_another_number_is_not_confirmed() {
    let (site, setup) = (Site::new(), Setup::new());
    let mut bot = site.open(
        &setup,
        "<input role=spinbutton aria-label=Count oninput='this.ariaValueNow = Math.min(value, 10)'>",
    );
    let effects = [7, 50].map(|count| {
        bot.value(&format!("tab.setValue({{label: 'Count'}}, '{count}')"))["effect"].clone()
    });
    assert_eq!(effects, ["confirmed", "unverifiable"]);
}

#[test]
fn a_run_counts_decisions_and_ends_as_soon_as_its_expectation_holds() {
    let (site, models) = (Site::new(), Models::new());
    let fields: String = ["A", "B", "C"].map(|name| format!("<input aria-label={name}>")).concat();
    site.page("/", &format!("{fields}<button onclick='alert(`Sure`); this.after(`Saved`); report(`saved`)'>Save</button>"));
    let fill = [
        ("operation", "TYPE"),
        ("field_for_0", "'A'"),
        ("field_for_1", "'B'"),
        ("field_for_2", "'C'"),
    ];
    let setup = models.for_jev(&Setup::new());
    let run = |steps| {
        models.clear().script(&[&fill, &[("operation", "CLICK"), ("click_target", "Save")]]);
        let flags = format!(
            "run --url {} Go --text a --text b --text c --expect-text Saved --max-steps {steps}",
            site.url("/")
        );
        setup.cli(&flags.split(' ').collect::<Vec<_>>())
    };
    let (status, out, _) = run(1);
    out.has("limit of 1 steps").has("--max-steps");
    assert_eq!((status, site.reports().len()), (2, 0));
    let (status, out, _) = run(2);
    out.has("passed · verified");
    assert_eq!((status, site.reports().len()), (0, 1));
}
