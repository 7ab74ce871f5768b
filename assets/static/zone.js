// The server draws a page's times in one zone. Until it knows the reader's, that is UTC, and this tells it.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

if (zone && zone !== "UTC") {
  const url = new URL(location.href);
  url.searchParams.set("zone", zone);
  location.replace(url);
}
