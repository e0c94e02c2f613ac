// The lines above and below the map. They come first, since they decide its height.

function heading() {
  document.title = byId("title").textContent = data.title;
  const { links } = data.network;
  byId("subtitle").textContent = [
    counted(data.nodes, "node"),
    links > 0 && counted(links, "link"),
    counted(data.dimensions, "dimension"),
    data.recipe && `method ${data.recipe.method}`,
  ].filter(Boolean).join(" · ");
  const zeros = data.nodes - data.placeable;
  byId("caption").textContent = [
    pointCount < data.placeable && `A random sample of ${grouped(pointCount)} of the ${grouped(data.nodes)} nodes.`,
    zeros > 0 && `Left out for a zero vector: ${counted(zeros, "node")}.`,
    "A t-SNE map: close points have similar vectors, but long distances mean little.",
  ].filter(Boolean).join(" ");
}

heading();
