import type { Language } from './language.ts'
import { wordSet } from './word-set.ts'

// What a word's own form tells of its language. It loads no tables, so a parser's thread can use it.

const INDONESIAN_QUESTION =
  /^(?:apa|siapa|berapa|kapan|bagaimana|mengapa|kenapa|gimana|(?:di|ke|dari)?mana)(?:kah)?$/
export const ENGLISH_QUESTION = wordSet(
  'what who whose when where why how which is are does did can should',
)

const INDONESIAN_GRAMMAR = wordSet(`
  yang yg dan di ke dari untuk utk dengan dgn pada dalam ini itu adalah ialah atau tidak tak bukan
  akan sudah telah belum masih sedang bisa dapat harus oleh sebagai tentang terhadap antara karena
  jika kalau agar saat ketika sejak hingga sampai setelah sebelum selama menurut bagi juga saja aja
  lebih paling sangat sekitar hampir hanya tapi tetapi namun serta bahwa saya aku kami kita kamu anda
  mereka ada tolong mohon dong sih nggak gak soal buat seperti tersebut sebuah setiap semua para lagi
`)

export const ENGLISH_GRAMMAR = wordSet(`
  the of and in to for on with from by at is are was were be been has have had does do did will would
  can could should what who whose when where why how which that this these those it its their our
  your my we you they not or but than about between into over under after before during please
`)

/** Everyday words of research requests that no affix gives away. Shared spellings are left out. */
export const INDONESIAN_WORDS = wordSet(`
  harga pasar pangsa tren riset bisnis usaha ekonomi industri ekspor impor saham pajak bunga suku
  uang dana modal biaya tarif gaji upah laba rugi untung utang kredit jual beli toko produk merek
  konsumen jumlah angka nilai tukar tingkat rata tahun bulan minggu hari kuartal triwulan ribu juta
  miliar triliun persen naik turun baru lama besar kecil tinggi rendah murah mahal baik buruk cepat
  lambat mendalam cek tujuan ingat cari cara daftar contoh dampak manfaat risiko resiko peluang
  masalah hasil analisis analisa strategi prospek proyeksi profil sektor sistem metode fitur
  teknologi energi listrik mobil baterai nikel emas minyak sawit batu bara tambang baja beras gula
  kopi teh susu ikan ayam daging pangan obat rumah tanah lahan kota desa daerah negara dunia
  wilayah orang anak warga rakyat kerja karyawan sekolah kuliah guru hukum aturan undang izin
  sejarah berita cuaca iklim banjir sampah hutan laut jalan kereta kapal pesawat wisata ponsel
  layanan makanan minuman jaringan laporan lapangan tanaman pakaian iklan anggaran bantuan ringkas
  ringkasan jelaskan bandingkan carikan buatkan beda unggul gagal rusak galat uji rilis versi kode
  terbaru terbaik terbesar terkini tertinggi termurah terlaris lokal pemilu pemerintah masa depan
  halo terima kasih makasih selamat pagi siang malam syariah surya hijau asing swasta kripto
  apbn apbd bbm bpjs bumn ihsg ikn kpr kur ojk pdb pph ppn spklu tkdn umk umkm ump umr uu uud
`)

const ENGLISH_WORDS = wordSet(`
  market share price prices sales sale revenue profit cost size trend trends rate rates year years
  month total average report value units cars people rose fell sold new best top first last million
  billion percent industry company demand supply export import quarter outlook review news
`)

const INDONESIAN_AFFIX =
  /^(?:(?:pe|ke)[a-z]{3,}an|(?:me|di)[a-z]{3,}kan|me(?:ng|ny|mb|mp)[aeiour][a-z]{2,}[^esdry]|[a-z]{3,}(?:nya|[aiu]si|ksi|nsi|itas|tif))$/
const ENGLISH_AFFIX =
  /(?:[ts]ions?|ments?|ness|ships?|ity|ies|ous|ive|ture|ance|ence|ly|[a-z]{3}ed)$/

/** Spellings that are English, though some of them would fit those syllables. */
export const ENGLISH_SPELLING =
  /[qxv]|th|sh|ch|ph|ck|ee|oo|ou|ea|c[aeou]n|^co|([bcdflmprst])\1|...[^aeiou]ing$|[eo]s$|[ey]$|[^aeiou][std]$|[^aeiou]ian$/

/** The language of most of a passage, or undefined when its words do not tell. */
export function dominantLanguage(text: string): Language | undefined {
  const all = wordsIn(text).map((word) => word.toLowerCase())
  const indonesian = count(all, isIndonesian)
  const english = count(all, isEnglish)
  if (indonesian > english * 2) return 'id'
  return english > indonesian * 2 ? 'en' : undefined
}

export function wordsIn(text: string): string[] {
  const prose = text.replace(/https?:\/\/\S+|`[^`\n]*`/g, ' ')
  return (prose.match(/\p{L}+/gu) ?? []).filter((word) => word.length > 1 && word.length < 30)
}

export function isIndonesianGrammar(word: string): boolean {
  return INDONESIAN_GRAMMAR.has(word) || INDONESIAN_QUESTION.test(word)
}

export function isIndonesian(word: string): boolean {
  if (isIndonesianGrammar(word) || INDONESIAN_WORDS.has(word)) return true
  return INDONESIAN_AFFIX.test(word) && !ENGLISH_SPELLING.test(word)
}

export function isEnglish(word: string): boolean {
  return ENGLISH_GRAMMAR.has(word) || ENGLISH_WORDS.has(word) || ENGLISH_AFFIX.test(word)
}

export function count(list: readonly string[], test: (word: string) => boolean): number {
  return list.filter(test).length
}
