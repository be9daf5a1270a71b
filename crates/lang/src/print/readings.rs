//! How text with two readings was read, in words.

use crate::diagnostic::shorten;
use crate::graph::Op;
use crate::syntax::ast::{ReadAs, Reading};
use crate::syntax::builtin::Builtin;

/// A note for the echo.
pub fn note(reading: &Reading, text: &str) -> String {
    let (typed, name) = (reading.span.quote(text), reading.name.quote(text));
    match reading.read_as {
        ReadAs::Name => format!("{typed} is {name} itself, not a product"),
        ReadAs::Number(value) => format!("{typed} is the number {}", super::number(value)),
        ReadAs::Derivative(order) => format!("{typed} is the derivative of order {order}, not a power"),
        ReadAs::Power | ReadAs::PowerBesideDerivative(_) => {
            format!("{typed} is a power, not a derivative")
        }
        ReadAs::Function(Builtin::Heaviside) => format!("{typed} is a unit step"),
        ReadAs::Function(Builtin::Direct(Op::Impulse)) => format!("{typed} is a unit impulse"),
        ReadAs::Function(builtin) => format!("{name} is the {} function", builtin.name()),
        ReadAs::FunctionOf => format!("the form is an equation for {typed} as a function of {name}"),
        ReadAs::Operator => "D is the derivative".into(),
        ReadAs::Remark => format!("{typed} is a remark, and changes nothing"),
        ReadAs::ParameterNotStep => format!("{name} is a parameter, and does not set the method's step"),
        ReadAs::ProductNotLabel => format!("{name} is a factor"),
        ReadAs::NoExponent => format!("{typed} is not a power of e"),
        ReadAs::ProductNotNumber => format!("{typed} is a product with the model's {name}"),
        ReadAs::ProductNotDelay | ReadAs::ProductNotCall => {
            format!("{typed} is a product: {name} times the bracket")
        }
    }
}

/// A warning, where a product may not be what was meant.
pub fn warning(reading: &Reading, text: &str) -> Option<String> {
    let name = reading.name.quote(text);
    let product = shorten(&format!("{name}*{}", reading.name.after().to(reading.span).of(text)));
    let advice = match reading.read_as {
        ReadAs::Name | ReadAs::Number(_) | ReadAs::Function(_) => return None,
        ReadAs::Derivative(_) | ReadAs::Power | ReadAs::FunctionOf => return None,
        ReadAs::Operator | ReadAs::Remark | ReadAs::ParameterNotStep => return None,
        ReadAs::ProductNotLabel => {
            "If it only numbers the exercise or the equation, remove it. For a product, use *.".into()
        }
        ReadAs::NoExponent => {
            "If an exponent was lost in pasting, write it as in e^(-2t). If not, put in a space or a *."
                .into()
        }
        ReadAs::PowerBesideDerivative(order) => {
            format!("For the derivative, use primes. If the power is meant, write {name}^{order}.")
        }
        ReadAs::ProductNotDelay => {
            format!(
                "A delay must be constant, and have a history line. If the product is meant, write {product}."
            )
        }
        ReadAs::ProductNotCall => format!(
            "To apply {name} to something, define it as a function, as in {name}(u) = …. If the product is meant, write {product}."
        ),
        ReadAs::ProductNotNumber => {
            format!("For a power of ten, write * for {name}. If the product is meant, put * after {name}.")
        }
    };
    Some(format!("{}. {advice}", note(reading, text)))
}
