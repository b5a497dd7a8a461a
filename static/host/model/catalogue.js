/**
 * A model that can be downloaded. An id stands for one exact file: new weights get a new id.
 * @typedef {object} Listing
 * @property {string} id
 * @property {string} name
 * @property {number} bytes
 * @property {string} note
 * @property {boolean} candidate whether it is recommended where it suits the computer
 * @property {string} url
 * @property {string} sha256
 */

/** @type {Listing[]} */
export const catalogue = [
  {
    id: "qwen3.5-2b",
    name: "Qwen3.5 2B",
    bytes: 1_280_835_840,
    note: "A balance of size and skill.",
    candidate: true,
    url: "https://huggingface.co/unsloth/Qwen3.5-2B-GGUF/resolve/f6d5376be1edb4d416d56da11e5397a961aca8ae/Qwen3.5-2B-Q4_K_M.gguf",
    sha256: "aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223",
  },
  {
    id: "qwen3.5-0.8b",
    name: "Qwen3.5 0.8B",
    bytes: 532_517_120,
    note: "The lightest and quickest.",
    candidate: true,
    url: "https://huggingface.co/unsloth/Qwen3.5-0.8B-GGUF/resolve/6ab461498e2023f6e3c1baea90a8f0fe38ab64d0/Qwen3.5-0.8B-Q4_K_M.gguf",
    sha256: "bd258782e35f7f458f8aced1adc053e6e92e89bc735ba3be89d38a06121dc517",
  },
  {
    id: "minicpm5-2b",
    name: "MiniCPM5 2B",
    bytes: 1_561_318_368,
    note: "Another make, in the size of Qwen3.5 2B.",
    candidate: false,
    url: "https://huggingface.co/openbmb/MiniCPM5-2B-GGUF/resolve/2079a22f3beaa4e306449978533478fe0522f4b3/MiniCPM5-2B-Q4_K_M.gguf",
    sha256: "ec2d5801640099e97d8d7e8003ad4d81f336e757811f03a26173dddf386602fd",
  },
  {
    id: "smollm3-3b",
    name: "SmolLM3 3B",
    bytes: 1_915_305_312,
    note: "Larger, and slow without WebGPU.",
    candidate: false,
    url: "https://huggingface.co/ggml-org/SmolLM3-3B-GGUF/resolve/4965cb60b150737b68a0408c36aeefb65078f894/SmolLM3-Q4_K_M.gguf",
    sha256: "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e",
  },
  {
    id: "qwen3.5-4b",
    name: "Qwen3.5 4B",
    bytes: 2_740_937_888,
    note: "Experimental. Needs WebGPU and about 4 GB of graphics memory.",
    candidate: false,
    url: "https://huggingface.co/unsloth/Qwen3.5-4B-GGUF/resolve/e87f176479d0855a907a41277aca2f8ee7a09523/Qwen3.5-4B-Q4_K_M.gguf",
    sha256: "00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4",
  },
];
