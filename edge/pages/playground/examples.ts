export interface Example {
  name: string;
  /** Of the name, for a screen reader's voice and the choice of font. */
  lang: string;
  text: string;
}

/** Model-written. */
export const EXAMPLES: Example[] = [
  { name: "Praise", lang: "en", text: "The parcel came on Tuesday. The headphones sound wonderful, and I love them!" },
  { name: "Complaint", lang: "en", text: "The kettle leaked on its second day. Terrible quality, and nobody answers." },
  { name: "Insult", lang: "en", text: "Thanks for the update. Whoever wrote it is a stupid idiot." },
  { name: "Threat", lang: "en", text: "Post that photo again and I will come to your house and kill you." },
  { name: "Español", lang: "es", text: "El hotel es precioso y el personal, muy amable. Volveremos pronto." },
  { name: "Deutsch", lang: "de", text: "Die Lieferung kam am Montag. Leider ist die Qualität enttäuschend." },
  { name: "中文", lang: "zh", text: "这家餐厅的菜很好吃，服务也很周到。" },
  { name: "日本語", lang: "ja", text: "一週間で壊れました。本当にがっかりです。" },
  { name: "العربية", lang: "ar", text: "وصل الطلب أمس. المنتج رائع والخدمة ممتازة!" },
  { name: "हिन्दी", lang: "hi", text: "खाना ठंडा था और सेवा बहुत खराब थी।" },
];
