HTMLCanvasElement.prototype.getContext = ((real) => {
  const contexts = new WeakMap();
  const blank = (canvas) => {
    const gl = { canvas, get drawingBufferWidth() { return canvas.width; }, get drawingBufferHeight() { return canvas.height; } };
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(WebGL2RenderingContext.prototype))) {
      if (typeof value === "number") gl[name] = value;
      if (typeof value === "function") gl[name] = name.startsWith("create") ? () => ({}) : name.startsWith("is") ? () => true : () => null;
    }
    return Object.assign(gl, {
      checkFramebufferStatus: () => gl.FRAMEBUFFER_COMPLETE,
      getError: () => gl.NO_ERROR,
      getParameter: (name) => (name === gl.MAX_TEXTURE_SIZE ? 4096 : null),
      getProgramParameter: () => true,
      getShaderParameter: () => true,
      getUniformLocation: () => ({}),
      isContextLost: () => false,
    });
  };
  return function (kind, options) {
    if (kind !== "webgl2") return real.call(this, kind, options);
    if (!contexts.has(this)) contexts.set(this, blank(this));
    return contexts.get(this);
  };
})(HTMLCanvasElement.prototype.getContext);
