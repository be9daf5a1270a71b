//! Answers as students really write them, right and wrong.

use crate::course::questions::{mark, read, tasks, with};
use crate::{blocks, enter, labs_of, pages};
use course::question::Grade::{self, Right, Unread, Wrong};
use course::question::Task;

fn lesson(name: &str) -> String {
    pages().into_iter().find(|(page, _)| page == name).unwrap().1
}

fn task(name: &str) -> Task {
    let (page, id) = name.split_once('/').unwrap();
    let markdown = lesson(page);
    let source =
        blocks(&markdown, "question").into_iter().find(|block| block.contains(&format!("id = \"{id}\"")));
    read(source.unwrap()).variants.remove(0).task
}

/// Each row is a question, and answers to its first variant that are right, wrong and not marked, split at `|`.
fn assert_marks(rows: &[[&str; 4]]) {
    let mut misses = Vec::new();
    for [name, lists @ ..] in rows {
        let task = task(name);
        for (list, grade) in lists.iter().zip([Right, Wrong, Unread]) {
            for entry in list.split(" | ").filter(|entry| !entry.is_empty()) {
                let mut entries = vec![String::new(); task.fields()];
                entries[0] = entry.into();
                let verdict = task.mark(&entries, None);
                let got = verdict.fields.first().copied().flatten().unwrap_or(verdict.grade);
                if got != grade {
                    misses.push(format!("{name}: {entry} is {got:?}: {}", verdict.says.plain()));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn numbers_may_have_their_name_and_unit_and_no_other() {
    assert_marks(&[
        [
            "models/soup",
            "27.1 | t = 27.1 | t=27,1 | 27.1 minutes | 27.1min | 27.1 Minutes. | t ≈ 27 mins | ≈27.1 | ~27 | = 27.1 \
             | about 27 minutes | 27.1 = t | t = 10 ln(3)/ln(1.5) = 27.1 min | 2.71 x 10^1 | ２７.１",
            "t = 17.1 | 17.1 minutes | -27.1 | 1626 | 2.71e2",
            "T = 27.1 | y = 27.1 | 2t = 27.1 | t' = 27.1 | -t = 27.1 | t^2 = 27.1 | 27.1 s | 27.1 hours | 27.1 m | 27.1 °C \
             | 27.1/min | 27.1 per minute | 27.1 min^2 | 27.1% | t > 27.1 | t < 27.1 | t != 27.1 | t >= 27.1 | 5 = 27.1 \
             | 27.1 = 5 | 27.1 or 30 | 27.1, 30 | ±27.1 | t = | t = t | minutes | = | 27.1 + clock | t 27.1 | 27 1",
        ],
        [
            "fly/ball-rests",
            "3 s | 3s | 3 seconds | t = 3 sec",
            "2 s",
            "3 ms | 3 m | 3 S | 3/s | 3 m/s | 3 min",
        ],
        [
            "pursuit/inner-circle",
            "8 m | Radius = 8 metres | r = 8m | √64 m",
            "",
            "8 mm | 8 km | 8 cm | 8 m² | d = 8",
        ],
        [
            "springs/find-the-stiffness",
            "k = 315.8 N/m | 32π² N/m",
            "",
            "315.8 N | 315.8 m | 315.8 kN/m | 315.8 Nm",
        ],
        [
            "project/density",
            "32 per km | rho = 32/km | ρ = 32 vehicles per km",
            "",
            "32 km | 32 per m | q = 32",
        ],
        [
            "pills/read-the-solution",
            "day 131 | Day 131 | 131 days | t = 131",
            "day 100",
            "131 weeks | p = 131",
        ],
        [
            "multistep/longest-step",
            "h < 0.0514 | < 0.0514 | h <= 0.0514 | h = 0.0514",
            "h < 0.08",
            "h > 0.0514",
        ],
        ["direction-fields/long-run", "y -> 2 | y → 2 | y = 2", "y -> 5", "t -> 2 | y > 2 | 2 s"],
        ["traffic/calm-the-wave", "tau = 1.35 s | τ = 1,35", "", "1,351 | alpha = 1.35"],
        ["existence/time-of-blow-up", "1/8 | 0,125 | t = 1/8 = .125", "1/4", "1/4 = 0.125 | 1 1/8"],
        ["arms-race/count-roots", "1", "2", "1 or 3 | 3 and 1 | 3 > 2 | not 0"],
        ["predator-prey/balance", "", "r = 12345", "f = 12345"],
    ]);
}

#[test]
fn a_value_before_a_power_of_ten_may_be_given_in_full() {
    assert_marks(&[
        [
            "runge-kutta/next-error",
            "20 | ≈20 | 2e-5 | 0.00002 | 20e-6 | 2×10^-5 | 2*10^(-5) | 20 × 10⁻⁶ | 2x10^-5 | error ≈ 2E-5 | 3.2e-4/16 = 2e-5",
            "2 | 2e-6 | 2e-4 | 0.02 | 2e7 | 2e-11 | -2e-5 | 0 | 2.02e-5",
            "h = 20",
        ],
        ["multistep/estimate", "-38 | -3.8e-5 | −38×10^−6", "38 | 3.8e-5 | -3.8e-6", ""],
    ]);
}

#[test]
fn the_equation_that_was_typed_is_the_one_judged() {
    assert_marks(&[
        [
            "direction-fields/nullcline",
            "(t^2-1)/2 | y = (t^2-1)/2 | y(t) = 0.5t² − 0.5 | 2y = t^2 - 1 | t^2 - 2y = 1 | t^2 - 2y - 1 = 0 \
             | (t^2-1)/2 = y | y = (t^2-1)/2 = t^2/2 - 1/2 | y = (t-1)(t+1)/2 | y + 1/2 = t^2/2 | = (t^2-1)/2",
            "2y = (t^2-1)/2 | -y = (t^2-1)/2 | y = t^2 - 1 | t^2 - 2y = 0 | yt = (t^2-1)/2 | y = 0",
            "y' = (t^2-1)/2 | dy/dt = (t^2-1)/2 | y'' = (t^2-1)/2 | t = (t^2-1)/2 | x = (t^2-1)/2 | Y = (t^2-1)/2 \
             | y(0) = (t^2-1)/2 | y^2 = (t^2-1)^2/4 | abs(y) = abs(t^2-1)/2 | y = y | 0 = 0 | 2y = 2y | y = (x^2-1)/2 \
             | (2y - t^2 + 1)(y - 5) = 0 | y > (t^2-1)/2 | y != (t^2-1)/2 | y = t = (t^2-1)/2 | y = (t^2-1)/2 + C \
             | (t^2-1)/2 + t' | (t^2-1)/2 + clock | t^2 - 2y = 1 + y'",
        ],
        [
            "euler/closed-form",
            "y[n] = 5(1-2h)^n | y_n = 5*(1 - 2h)**n | y(n) = 5(1-2h)ⁿ | yₙ = 5(1-2h)^n | y_{n} = 5(1-2h)^{n} \
             | 5 (-1)^n (2h-1)^n",
            "y[n] = 5(1-2h)^(n-1) | 5 abs(1-2h)^n",
            "y[n+1] = 5(1-2h)^n | y[0] = 5(1-2h)^n | y^n = 5(1-2h)^n | h = 5(1-2h)^n",
        ],
        [
            "phase-plane/rewrite",
            "y' = -3y - 4x^3 | dy/dt = -3y - 4x³ | y′ = −(6y + 8x^3)/2",
            "y' = -6y - 8x^3",
            "x' = -3y - 4x^3 | y = -3y - 4x^3 | 2y' = -3y - 4x^3 | -3x' - 4x^3 | -3y - 4x^3 + x'",
        ],
        [
            "adaptive/another-pair",
            "h_new = 0.9h/√r | hnew = 0.9 h r^(-1/2)",
            "",
            "h = 0.9h/sqrt(r) | r = 0.9h/sqrt(r)",
        ],
        ["errors/best-step", "h = √(D/C) | h = (D/C)^0.5", "", "E = sqrt(D/C) | h^2 = sqrt(D/C) | sqrt(d/c)"],
        [
            "linear/battery",
            "i_f(t) = 3 - 3e^(-2t) | i_f = 3(1 - exp(-2t))",
            "i_f = 3 + 2e^(-2t)",
            "i' = 3 - 3e^(-2t) | 2 i_f = 3 - 3e^(-2t) | i_n = 3 - 3e^(-2t)",
        ],
        [
            "pills/solve-for-q",
            "q(p) = 4.5p^0.75 - 4p | q/p = 4.5p^(-1/4) - 4 | p (4.5/p^0.25 - 4)",
            "q/p = 4.5p^0.75 - 4p",
            "dq/dp = 4.5p^0.75 - 4p",
        ],
        [
            "stiffness/trapezoid-factor",
            "R(z) = (2+z)/(2-z) | R = (2+z)/(2-z)",
            "",
            "z = (2+z)/(2-z) | R(2z) = (2+z)/(2-z)",
        ],
    ]);
}

/// The right entries of a task that is typed.
fn answers(task: &Task) -> Vec<String> {
    match task {
        Task::Blanks(blanks) => blanks.blanks.iter().map(|blank| blank.answer.to_string()).collect(),
        Task::Formulas(formulas) => formulas.answers.clone(),
        Task::Choice(_) | Task::Goal(_) | Task::Method(_) | Task::Model(_) => Vec::new(),
    }
}

#[test]
fn no_question_passes_a_wrong_name_or_unit_or_gives_an_editor_s_advice() {
    tasks(2, |task, name, _| {
        let right = answers(task);
        for (index, answer) in right.iter().enumerate().take(3) {
            let verdict = |entry: String| task.mark(&with(&right, index, entry), None);
            let (names, units) = match task {
                Task::Blanks(blanks) => {
                    let quantity = &blanks.blanks[index].quantity;
                    (&quantity.names, &quantity.units[..])
                }
                Task::Formulas(formulas) => (&formulas.names[index], &[][..]),
                _ => unreachable!(),
            };
            for unit in units {
                assert_eq!(verdict(format!("≈ {answer} {unit}")).grade, Right, "{name}: {unit}");
            }
            if let Some(own) = names.usual() {
                assert_eq!(verdict(format!("{own} = {answer}")).grade, Right, "{name}: {own}");
                for left in [format!("{own}'"), format!("2{own}"), format!("-{own}"), format!("{own}^2")] {
                    assert_ne!(verdict(format!("{left} = {answer}")).grade, Right, "{name}: {left}");
                }
            }
            for form in
                ["w = @", "@ kg", "@ ms", "@ + K", "@ + w[1]", "@ or 7", "(@", "@ +", "@ > 0", "@; w = 1"]
            {
                // In a general solution, K is one more constant.
                if form == "@ + K"
                    && matches!(task, Task::Formulas(own) if matches!(own.judge, course::question::Judge::General(_)))
                {
                    assert_eq!(
                        verdict(form.replace('@', answer)).grade,
                        course::question::Grade::Wrong,
                        "{name}"
                    );
                    continue;
                }
                let verdict = verdict(form.replace('@', answer));
                let says = verdict.says.plain();
                assert_eq!(verdict.grade, Unread, "{name}: {form}");
                let advice = ["Give it", "Give its", "slider", "clock", "unknown", "defined", "independent"];
                assert!(advice.iter().all(|words| !says.contains(words)), "{name}: {says}");
            }
        }
    });
}

#[test]
fn a_formula_passes_at_the_accuracy_that_it_states() {
    let declared = "kind = 'formula'\nlabel = '$y =$'\nvariables = { t = [-2, 2] }\nanswer = '(t^2 - 2)/3'";
    assert_eq!(mark(declared, &["0.333333t^2 - 0.666667"]).grade, Right);
    let rough = mark(declared, &["0.333t^2 - 0.667"]);
    assert!(rough.grade == Wrong && rough.says.plain().contains("more digits"), "{rough:?}");
    let question = read(&format!("id = 'a'\nprompt = 'A'\nhints = ['B']\nsolution = 'C'\n{declared}"));
    let shown = course::question::form(&course::question::Sitting::new(question)).plain();
    assert!(shown.contains("right to 0.01%") && shown.contains("6 figures"), "{shown}");
}

#[test]
fn a_step_by_hand_may_be_named_but_not_as_another() {
    let euler = "kind = 'steps'\nmodel = \"y' = t - y; y(0) = 1\"\nmethod = 'euler'\nstep = 0.2\ncount = 2\nwithin = 1e-4";
    let grade = |entries: [&str; 2]| -> Grade { mark(euler, &entries).grade };
    assert_eq!(grade(["y_1 = 0.8", "y(0.4) ≈ 0.68"]), Right);
    assert_eq!(grade(["y2 = 0.8", "0.68"]), Unread);
}

#[test]
fn a_count_may_have_its_thousands_marked() {
    let count = "kind = 'number'\nlabel = '$n =$'\nanswer = '200000'\nwithin = 0";
    for entry in ["200,000", "n = 200 000", "2e5"] {
        assert_eq!(mark(count, &[entry]).grade, Right, "{entry}");
    }
    assert_eq!(mark(count, &["20,000"]).grade, Wrong);

    let markdown = lesson("errors");
    let source = blocks(&markdown, "question").into_iter().find(|block| block.contains("dial:most")).unwrap();
    let task = read(source).variants.remove(0).task;
    let Task::Goal(goal) = &task else { panic!("it is a goal") };
    let mut lab = labs_of(&markdown).find(|lab| lab.spec.id == goal.lab).unwrap();
    enter(&mut lab, "method:0", "euler");
    enter(&mut lab, "dial:most", "200,000");
    assert_eq!(task.mark(&super::questions::calculated(goal), Some(&lab)).grade, Right);
}

#[test]
fn a_unit_may_have_its_power_raised() {
    assert_marks(&[["project/density", "32 km^-1 | 32 km⁻¹ | 32/km", "24 km⁻¹", "32 m⁻¹"]]);
}
