//! Who is let in.

use crate::call::Refusal;
use crate::tokens::Tokens;
use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;

/// The paths for which the token of an earlier run will do.
const RENEWING: [&str; 2] = ["/", "/api/token"];

pub(crate) fn admit(request: &Parts, tokens: &Tokens) -> Result<(), Refusal> {
    let forbidden = |cause: &str| Err(Refusal::new(StatusCode::FORBIDDEN, cause));
    // A site whose name has been pointed at this computer still sends that name.
    let Some(host) = only(request, HOST).filter(|host| is_loopback(host)) else {
        return forbidden("the `Host` has to be 127.0.0.1 or localhost");
    };
    let origin = only(request, ORIGIN).and_then(|origin| origin.strip_prefix("http://"));
    if request.headers.contains_key(ORIGIN) && origin != Some(host) {
        return forbidden("other sites cannot use the inspector");
    }
    let bearer = only(request, AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let mut query = request.uri.query().unwrap_or_default().split('&');
    let token =
        bearer.or_else(|| query.find_map(|pair| pair.strip_prefix("token="))).unwrap_or_default();
    if tokens.is_current(token)
        || RENEWING.contains(&request.uri.path()) && tokens.is_earlier(token)
    {
        return Ok(());
    }
    let cause = "the token is missing or wrong; open the address that the game has printed";
    Err(Refusal::new(StatusCode::UNAUTHORIZED, cause))
}

/// The header `name`, if there is just one.
fn only(request: &Parts, name: HeaderName) -> Option<&str> {
    let mut all = request.headers.get_all(name).iter();
    all.next().filter(|_| all.next().is_none())?.to_str().ok()
}

/// Any port will do, since a tunnel can have another.
fn is_loopback(host: &str) -> bool {
    let is_own = |it: Authority| matches!(it.host(), "127.0.0.1" | "localhost");
    !host.contains('@') && host.parse().is_ok_and(is_own)
}
