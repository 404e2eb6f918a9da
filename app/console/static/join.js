// Exchanges the token in an invitation's link for a cookie, and goes on to its seat.

async function join(token) {
  if (!token)
    return "This link has lost its end. Copy the whole of it, with all that follows the #.";
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("join", {
      method: "POST",
      headers,
      body: JSON.stringify({ token }),
    });
    const { address, message } = await response.json();
    if (!response.ok) return message;
    location.replace(`./${address}`);
    return "Taking your seat…";
  } catch {
    return "The server does not answer. Reload this page to try again.";
  }
}

addEventListener("hashchange", () => location.reload());
// A chat program may take the full stop or bracket after a link for a part of it.
document.querySelector("[role=status]").textContent = await join(
  location.hash.match(/[\w-]+/)?.[0],
);
