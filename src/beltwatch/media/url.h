#pragma once

#include <string>
#include <string_view>

namespace beltwatch {

// What stands before "://", in lower case, or nothing if `location` is no URL.
std::string UrlScheme(std::string_view location);

// `location` fit to be shown: a password before the host, or in a `password=` or `pwd=` field,
// becomes "***". In doubt it hides more. What is no URL comes back as it is.
std::string HidePassword(std::string_view location);

// `url` as FFmpeg needs it, with the scheme in lower case and the login escaped. A `user` or
// `password` that is not empty is taken literally and replaces the URL's own.
std::string WithLogin(std::string_view url, std::string_view user, std::string_view password);

}  // namespace beltwatch
