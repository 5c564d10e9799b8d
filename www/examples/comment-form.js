const form = document.querySelector("form");

// Posting never waits for the check. A real site would send the comment to its server here.
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = Object.assign(document.createElement("p"), { dir: "auto", textContent: form.comment.value });
  const item = document.createElement("li");
  item.append(text);
  document.querySelector("#comments").prepend(item);
  form.reset();
});
