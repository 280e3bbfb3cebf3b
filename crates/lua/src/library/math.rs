use std::f64::consts::PI;

use healthtrace_go::math;

use super::natives;
use crate::caveat;
use crate::syntax::ast::ArithmeticOp;
use crate::vm::{Cx, Fault, Native, Next, Outcome, Val};

pub(super) static FUNCTIONS: &[Native] = natives![
    "abs" => |cx| unary(cx, f64::abs),
    "acos" => |cx| unary(cx, math::acos),
    "asin" => |cx| unary(cx, math::asin),
    "atan" => |cx| unary(cx, math::atan),
    "atan2" => |cx| binary(cx, math::atan2),
    "ceil" => |cx| unary(cx, f64::ceil),
    "cos" => |cx| unary(cx, math::cos),
    "cosh" => |cx| unary(cx, math::cosh),
    "deg" => |cx| unary(cx, |radians| radians * 180.0 / PI),
    "exp" => |cx| unary(cx, math::exp),
    "floor" => |cx| unary(cx, f64::floor),
    "fmod" => |cx| binary(cx, math::fmod),
    "frexp" => |cx| split(cx, |number| (math::frexp(number).0, math::frexp(number).1 as f64)),
    "ldexp" => ldexp,
    "log" => |cx| unary(cx, math::log),
    "log10" => |cx| unary(cx, math::log10),
    "max" => |cx| extreme(cx, |candidate, best| candidate > best),
    "min" => |cx| extreme(cx, |candidate, best| candidate < best),
    "mod" => |cx| binary(cx, |left, right| ArithmeticOp::Modulo.apply(left, right)),
    "modf" => |cx| split(cx, math::modf),
    "pow" => |cx| binary(cx, math::pow),
    "rad" => |cx| unary(cx, |degrees| degrees * PI / 180.0),
    "random" => random,
    // Go no longer lets its shared generator be seeded.
    "randomseed" => |cx| cx.integer(0).map(|_| Next::Return),
    "sin" => |cx| unary(cx, math::sin),
    "sinh" => |cx| unary(cx, math::sinh),
    "sqrt" => |cx| unary(cx, math::sqrt),
    "tan" => |cx| unary(cx, math::tan),
    "tanh" => |cx| unary(cx, math::tanh),
];

fn unary<'gc>(cx: &mut Cx<'gc, '_>, function: fn(f64) -> f64) -> Outcome<'gc> {
    let result = function(cx.number(0)?);
    cx.give(Val::Number(result))
}

fn binary<'gc>(cx: &mut Cx<'gc, '_>, function: fn(f64, f64) -> f64) -> Outcome<'gc> {
    let result = function(cx.number(0)?, cx.number(1)?);
    cx.give(Val::Number(result))
}

fn split<'gc>(cx: &mut Cx<'gc, '_>, function: fn(f64) -> (f64, f64)) -> Outcome<'gc> {
    let (first, second) = function(cx.number(0)?);
    cx.push(Val::Number(first));
    cx.give(Val::Number(second))
}

fn ldexp<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let result = math::ldexp(cx.number(0)?, cx.integer(1)?);
    cx.give(Val::Number(result))
}

fn extreme<'gc>(cx: &mut Cx<'gc, '_>, beats: fn(f64, f64) -> bool) -> Outcome<'gc> {
    if cx.args.is_empty() {
        return Err(Fault::error("wrong number of arguments"));
    }
    let mut best = cx.number(0)?;
    for index in 1..cx.args.len() {
        let candidate = cx.number(index)?;
        if beats(candidate, best) {
            best = candidate;
        }
    }
    cx.give(Val::Number(best))
}

fn random<'gc>(cx: &mut Cx<'gc, '_>) -> Outcome<'gc> {
    let bounds = match cx.args.len() {
        0 => None,
        1 => Some((1, cx.integer(0)?)),
        _ => Some((cx.integer(0)?, cx.integer(1)?)),
    };
    let state = &mut cx.vm.state.random;
    *state = state
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407);
    let bits = *state >> 11;
    let number = match bounds.map(|(low, high)| (low, high.wrapping_add(1).wrapping_sub(low))) {
        None => bits as f64 / (1_u64 << 53) as f64,
        Some((_, ..=0)) => return Err(Box::new(Fault::Panic("invalid argument to Intn".into()))),
        Some((low, count)) => low.wrapping_add(bits as i64 % count) as f64,
    };
    cx.caveat(&caveat::UNPREDICTABLE);
    cx.give(Val::Number(number))
}
