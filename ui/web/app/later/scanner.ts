import decodeQR from "qr/decode.js";

/** Larger pictures are scaled down, since they take long and read no better. */
const longestSide = 1280;

const canvas = document.createElement("canvas");

/** Gives the text of the QR code in a picture, or "" if there is none. */
export function readCode(picture: CanvasImageSource, width: number, height: number): string {
  const scale = Math.min(longestSide / Math.max(width, height), 1);
  canvas.width = width * scale;
  canvas.height = height * scale;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context || canvas.width === 0) return "";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  try {
    return decodeQR(context.getImageData(0, 0, canvas.width, canvas.height));
  } catch {
    return "";
  }
}
