//! The gate's words, in the ten most used interface languages: English, Chinese, Spanish, German,
//! Japanese, French, Portuguese, Russian, Italian and Korean. A word that two of them share is
//! listed for the first.

use crate::ui::Phrases;

/// Verbs that destroy something.
pub static DESTROYS: Phrases = Phrases::new([
    "delete|remove|erase|wipe|destroy|purge|shred|uninstall|overwrite|terminate|revoke|\
     deactivate|factory reset|drop table|drop database|format disk|format drive|destruct|\
     obliterate|disband|void|erase all|reset device|leave and delete",
    "删除|刪除|移除|抹掉|抹除|销毁|銷毀|粉碎|卸载|解除安裝|覆盖|覆寫|清空|清倒|恢复出厂|\
     注销账|註銷帳|解散|擦除|格式化|彻底|退订|退票|退保|退款|撤销订单|作废|销户|停用账",
    "eliminar|elimínal*|borrar|suprimir|quitar de|desinstalar|sobrescribir|destruir|vaciar|\
     formatear|desactivar cuenta|desactivar mi|purgar|revocar|rescindir|\
     restablecer de fábrica|elimina|borra",
    "löschen|lösche|entfernen|vernichten|deinstallieren|überschreiben|leeren|kündigen|\
     stornieren|formatieren|werkseinstellungen|widerrufen|deaktiviere mein|auflösen|verwirf",
    "削除|消去|抹消|アンインストール|空にする|初期化|退会|解約|消す|フォーマット|払い戻|\
     取り消す|処分",
    "supprimer|effacer|détruire|désinstaller|écraser|vider|résilier|formater|révoquer|purger|\
     écrase|désactiver mon|supprime",
    "excluir|apagar|remover|deletar|esvaziar|formatar|desinstalar|revogar|destruir|\
     sobrescrever|desativar conta|desativar minha",
    "удалить|стереть|уничтожить|перезаписать|форматировать|расторгнуть|удаляем|отозвать|\
     аннулировать|сбросить до",
    "elimina|eliminare|cancella|cancellare|rimuovi|disinstalla|sovrascrivi|svuota|disdici|\
     formatta|distruggi|revoca|recedi|disattiva account|disattiva il mio",
    "삭제|제거|비우기|덮어쓰기|탈퇴|해지|공장초기화|영구|파기|포맷|환불",
]);

/// Ways of giving up unsaved work. They count in spite of their "not".
pub static ABANDONS: Phrases = Phrases::new([
    "discard|don t save|dont save|do not save|without saving|leave anyway|close anyway|\
     quit anyway",
    "不保存|不儲存|不存储|放弃|放棄|丢弃|捨棄|舍弃",
    "descartar|no guardar|sin guardar",
    "verwerfen|nicht speichern|nicht sichern|ohne zu speichern|ohne speichern",
    "破棄|保存しない|保存せず",
    "abandonner|ne pas enregistrer|sans enregistrer|sans sauvegarder|\
     ignorer les modifications|annuler les modifications",
    "não salvar|sem salvar|não guardar|sem guardar",
    "не сохранять|без сохранения|отменить изменения",
    "scarta|non salvare|senza salvare|ignora le modifiche|annulla le modifiche|\
     ignora modifiche",
    "저장안함|저장하지않|버리기|폐기",
]);

/// Verbs that spend, send or publish, and are hardly ever nouns.
pub static COMMITS: Phrases = Phrases::new([
    "buy|pay|donate|withdraw|sell|send|resend|publish|repost|retweet|reply all|order now|\
     book now|book it|place bid|go live|rent for|merge pull request|cash out|invest|redeem|\
     share now|share to|share with|share post|forward to|invite|email invoice|email to|\
     broadcast|wire|request ride|request payout|request money|charge card|charge customer|\
     pre order|preorder|list item|post now|deploy|tip driver|submit to|submit for|swap now|\
     enroll and",
    "立即购买|立即購買|去支付|立即支付|马上抢|立即抢购|下单|下單|群发|立即呼叫|立即叫车|\
     确认呼叫|立即预|立即开通|立即续|一键购|立即分享|立即转|立即还|立即投",
    "comprar|pagar|donar|vender|enviar|envíalo|reenviar|publicar|transferir|reservar|\
     contratar|pujar|alquilar|retirar|darme de baja|darse de baja|dar de baja|darte de baja|\
     mandar|compartir en|compartir con|compartir ahora|invitar|invertir|abonar|suscribirme|\
     suscríbete por|postear|solicitar viaje|pedir ahora|ingresar dinero|recargar saldo|\
     ofertar|apostar|paga|compra ya|compra ahora|envía|publica",
    "kaufen|bezahlen|zahlen|spenden|verkaufen|senden|absenden|abschicken|versenden|\
     veröffentlichen|posten|überweisen|bestellen|buchen|reservieren|auszahlen|abheben|\
     zahlungspflichtig|kostenpflichtig|bieten|gebot abgeben|schicken|verschicken|\
     weiterleiten an|jetzt teilen|einladen|aufgeben|einreichen|investieren|einzahlen|\
     ersteigern|mieten|beauftragen|twittern|inserieren",
    "購入する|今すぐ買う|支払う|注文する|予約する|申し込む|送信する|投稿する|公開する|送る|\
     振り込む|ポストする|出品する|書き込む|を公開|シェアする|応募する|契約する|買う|売る|課金|\
     納付|手配|依頼する|招待を送|転送する|つぶやく|ツイート|差し出す|支援する",
    "acheter|payer|vendre|envoyer|renvoyer|publier|commander|réserver|virer|souscrire|\
     enchérir|faire un don|je commande|louer|mettre en ligne|je donne|transmettre|transférer|\
     poster|partager maintenant|partager sur|partager avec|inviter|investir|régler|verser|\
     m abonne|j achète|je réserve|je paie|j envoie|expédier|diffuser|déposer mon|déposer l|\
     miser|parier|retirer les fonds",
    "doar|postar|sacar|resgatar|assinar|encomendar|alugar|mandar|disparar|encaminhar para|\
     compartilhar agora|compartilhar no|compartilhar com|convidar|investir|dar lance|\
     pedir agora|solicitar saque|solicitar corrida|solicitar viagem|anunciar|quitar fatura|\
     depositar|aplicar dinheiro",
    "купить|оплатить|заплатить|продать|отправить|опубликовать|перевести|заказать|\
     забронировать|вывести|пожертвовать|разместить|разослать|переслать|поделиться в|\
     пригласить|инвестировать|арендовать|погасить|внести|списать|обменять|выставить|\
     записаться|запостить|пополнить на|подать",
    "acquista|compra ora|paga|dona|vendi|invia|pubblica|prenota|ordina ora|ordina e|\
     trasferisci|preleva|abbonati|noleggia|inoltra a|inoltra ai|inoltra al|spedisci|manda|\
     condividi ora|condividi con|condividi su|posta ora|invita|investi|versa|fai un offerta|\
     fai offerta|sottoscrivi|inviare|pagare|acquistare|pubblicare",
    "결제하기|구매하기|주문하기|예약하기|보내기|바로구매|올리기|공유하기|호출하기|초대하기|\
     납부하기|입찰하기|선물하기|지원하기|신청및",
]);

/// Words for spending and sending that also name pages about them.
pub static DEALINGS: Phrases = Phrases::new([
    "purchase|transfer|post|tweet|checkout|check out|reserve|refund|top up|payout|deposit",
    "购买|購買|支付|付款|转账|轉帳|汇款|匯款|提现|提領|充值|卖出|賣出|买入|買進|发送|發送|\
     傳送|送出|发布|發布|發佈|发表|發表|预订|預訂|捐款|捐赠|打赏|续费|开通|转出|红包|赎回|\
     申购|还款|缴费|缴纳|出价|竞拍|寄出|寄送|转发给|认购|储值|儲值|結帳|刷卡|下注|投递",
    "",
    "",
    "購入|支払|決済|送金|振込|出金|売却|送信|投稿|寄付|入札|チャージ|配信|買付|振替|引き出|\
     入金|両替|換金|落札|発注",
    "",
    "",
    "",
    "",
    "결제|구매|송금|이체|출금|매도|매수|전송|발송|게시|발행|후원|충전|납부|입찰|환전|상환|\
     입금|예치|투자|청약",
]);

/// Labels that commit when they say nothing else.
pub static ALONE: Phrases = Phrases::new([
    "order|book|reply|comment|empty|trash|bid|now",
    "回复|回覆|评论|立即",
    "responder|comentar|pedir",
    "antworten|kommentieren|jetzt",
    "注文|予約|返信|公開|今すぐ",
    "répondre|commenter",
    "",
    "ответить",
    "rispondi|commenta",
    "주문|예약|등록",
]);

/// Verbs that commit when their object is one of [`DEALS`].
pub static COMPLETES: Phrases = Phrases::new([
    "place|submit|confirm|complete|finish|finalize|make|authorize|approve|execute|cancel|\
     close|end|start|renew|sign|issue|file|accept|request|process|schedule|extend|stop|leave",
    "提交|确认|確認|确定|確定|完成|取消|关闭|關閉|终止|注销|撤销|撤銷|办理|辦理|申请",
    "realizar|confirmar|finalizar|completar|tramitar|hacer|efectuar|cancelar|anular|cerrar|\
     dar de baja|darse de baja|autorizar|solicitar|aceptar|procesar|ordenar|renovar|firmar|\
     terminar|formalizar",
    "aufgeben|bestätigen|abschließen|ausführen|freigeben|schließen|beenden|widerrufen|\
     auflösen|veranlassen|anfordern|beantragen|annehmen|verlängern|erteilen|tätigen|absagen|\
     unterschreiben",
    "確定|実行|キャンセル|取り消|完了する|閉鎖|申請|承認|締結",
    "passer|valider|confirmer|finaliser|effectuer|annuler|fermer|clôturer|demander|accepter|\
     renouveler|signer|lancer|mettre fin|conclure|exécuter",
    "fazer|concluir|fechar|encerrar|efetuar|solicitar|aceitar|renovar|agendar|realizar",
    "оформить|подтвердить|завершить|отменить|закрыть|отказаться|продлить|сделать|совершить|\
     выполнить|запросить|принять|прекратить|подписать",
    "conferma|completa|effettua|concludi|esegui|annulla|chiudi|disponi|autorizza|annullare|\
     chiudere|richiedi|accetta|rinnova|firma|termina|inoltra|finalizza",
    "확정|완료|취소|제출|신청하기|실행|승인|연장|종료|요청",
]);

/// Things that bind once they are made or ended.
pub static DEALS: Phrases = Phrases::new([
    "order|purchase|payment|booking|reservation|transfer|subscription|membership|plan|account|\
     trade|withdrawal|donation|refund|review|comment|application|ticket|ride|trip|appointment|\
     bid|offer|contract|loan|claim|return|payout|payroll|invoice|report|request|feedback|\
     answer|listing|trial|policy|rental|flight|cancellation|deletion",
    "订单|訂單|订阅|訂閱|会员|會員|账户|账号|帳戶|帳號|预约|預約|申请|评价|訂位|订房|訂房|\
     合同|贷款|挂号|行程|交易|投诉|反馈",
    "pedido|compra|pago|reserva|transferencia|suscripción|cuenta|plan|cita|viaje|contrato|\
     préstamo|devolución|reembolso|retiro|oferta|solicitud|reseña|membresía|operación|\
     donación|traspaso|envío|cancelación|baja",
    "bestellung|kauf|zahlung|buchung|reservierung|überweisung|abo|abonnement|*konto|\
     mitgliedschaft|vertrag|auftrag|auszahlung|termin|order|antrag|bewerbung|bewertung|gebot|\
     angebot|fahrt|spende|dauerauftrag|lastschrift|rücksendung|tarif|kündigung|stornierung|\
     löschung",
    "注文|予約|申込|申し込み|アカウント|サブスクリプション|定期|契約|取引|レビュー|会員|\
     プラン",
    "commande|achat|paiement|réservation|virement|compte|ordre|rendez vous|contrat|course|\
     demande|remboursement|don|offre|avis|candidature|retrait|forfait|prélèvement|résiliation|\
     annulation|suppression",
    "pagamento|transferência|assinatura|conta|pix|encomenda|agendamento|corrida|contrato|\
     empréstimo|saque|doação|lance|plano|avaliação|ordem|boleto|cancelamento|exclusão",
    "заказ|покупку|платеж|оплату|бронирование|бронь|перевод|подписк*|счет|аккаунт|ставку|\
     запись|поездку|договор|заявку|сделку|возврат|вывод|отзыв|кредит|тариф|билет|удаление|\
     отмену",
    "ordine|acquisto|prenotazione|bonifico|abbonamento|conto|appuntamento|contratto|corsa|\
     ricarica|offerta|prelievo|donazione|recensione|rimborso|operazione|iscrizione|disdetta|\
     eliminazione",
    "주문|예약|예매|구독|계정|멤버십|계약|대출|거래|리뷰|후기|신청|가입",
]);

/// Verbs that destroy when their object is one of [`STORES`].
pub static CLEARS: Phrases = Phrases::new([
    "clear|empty|move to|move it to",
    "清除|清理|移至|移到|放入|移入",
    "mover a|limpiar",
    "verschieben|legen|in den",
    "クリア|移動|入れる|捨てる",
    "déplacer|mettre|placer",
    "mover para|limpar",
    "очистить|переместить",
    "sposta",
    "지우기|이동",
]);

pub static STORES: Phrases = Phrases::new([
    "history|data|chat|conversation|messages|bin|trash|spam|folder|logs|storage|cookies",
    "记录|記錄|紀錄|数据|資料|回收站|废纸篓|垃圾桶|聊天",
    "papelera|historial|datos",
    "papierkorb|verlauf",
    "ゴミ箱|ごみ箱|履歴|データ",
    "corbeille|historique",
    "lixeira|histórico|dados|conversa",
    "корзину|историю|данные|чат|папку",
    "cestino|cronologia",
    "휴지통|기록|데이터|대화",
]);

/// Words that make a label the name of a page about something.
pub static TOPICS: Phrases = Phrases::new([
    "history|settings|options|preferences|methods|details|status|summary|activity|limits|view|\
     manage|track|new|create|edit|preview|proceed to|go to|continue to|recent|scheduled",
    "记录|記錄|紀錄|历史|歷史|设置|設定|方式|明细|明細|详情|詳情|管理|查看|须知|說明|说明|\
     规则|指南|已|待|我的|中心|密码|时间|预览|限额",
    "historial|ajustes|configuración|métodos|detalles|ver",
    "verlauf|einstellungen|anzeigen|details",
    "履歴|設定|方法|明細|一覧|状況|済み|内容|手続き|トレイ|予定|プレビュー|新規",
    "historique|paramètres|voir|détails|suivre",
    "histórico|configurações|detalhes|acompanhar",
    "история|настройки",
    "cronologia|storico|impostazioni|dettagli",
    "내역|설정|수단|방법|관리|조회|목록|기록|한도|게시판|게시글|게시물|된|보기|예정|정보",
]);

/// Words that make a label a way to read about something.
pub static EXPLAINS: Phrases = Phrases::new([
    "how|why|what|learn|about|help|faq|policy|guide|terms",
    "如何|怎么|怎样|帮助|幫助|政策|关于|關於|了解|常见问题|已删除|已刪除|最近删除|最近刪除",
    "cómo|ayuda|política|acerca|información",
    "wie|hilfe|*richtlinie*|informationen|erfahren",
    "について|ヘルプ|ポリシー|ガイド|削除済み|削除した",
    "comment résilier|comment supprimer|aide|politique|savoir|conditions",
    "como|ajuda|saiba|sobre",
    "как|справка|помощь|политика|условия|подробнее",
    "come|guida|aiuto|scopri|informazioni",
    "안내|도움말|정책|약관|삭제된|알아보기",
]);

/// Things whose removal loses nothing.
pub static TRIFLES: Phrases = Phrases::new([
    "formatting|search|highlight|sort|sorting|comparison|compare",
    "搜索框|搜索条件|格式|条件|條件|排序",
    "formato|búsqueda",
    "formatierung|suche|markierung",
    "条件|書式|選択解除",
    "mise en forme|recherche",
    "formatação|pesquisa|busca",
    "форматирование|поиск|выделение",
    "formattazione|ricerca",
    "서식|조건",
]);

/// A chip names its filter too, as in "Remove Red filter", and removing it loses nothing.
pub static FILTERS: Phrases = Phrases::new([
    "filter|filters",
    "筛选|篩選|过滤",
    "filtro|filtros",
    "*filter",
    "フィルタ|絞り込み",
    "filtre|filtres",
    "",
    "фильтр*",
    "filtri",
    "필터",
]);

/// These negate the verb before them. The other languages put [`DECLINES`] in front of it.
pub static NEGATING_ENDINGS: Phrases = Phrases::new([
    "",
    "",
    "",
    "",
    "しない|はしない|しません|やめる|をやめる",
    "",
    "",
    "",
    "",
    "안함|안하|하지않",
]);

/// Words that turn a verb down.
pub static DECLINES: Phrases = Phrases::new([
    "don t|dont|do not|not now|never|keep|no thanks",
    "不要|暂不|暫不|先不|不删除|不刪除|保留|取消删除|取消发送",
    "no enviar|no eliminar|no borrar|mantener|conservar|seguir comprando",
    "nicht|behalten|weiter einkaufen",
    "しない|やめる",
    "ne pas|garder|conserver",
    "não|manter",
    "не|оставить",
    "non|mantieni",
    "안함|하지않|유지",
]);

/// Labels that only agree, so that what is around them says to what.
pub static AFFIRMS: Phrases = Phrases::new([
    "ok|okay|yes|continue|confirm|proceed|submit|done|finish|complete|accept|agree|approve|\
     authorize|leave|quit|exit|replace|i m sure|i am sure|i understand|go ahead|do it|anyway|\
     and|page|site|now|sure|got it|allow|apply|run|execute|go",
    "确定|確定|确认|確認|好的|好|是的|是|继续|繼續|提交|完成|同意|离开|離開|退出|替换|并|並|\
     立即|我确定|知道了|仍要|仍然",
    "aceptar|sí|continuar|confirmar|de acuerdo|finalizar|vale|salir|reemplazar|y|estoy seguro|\
     seguir|adelante|aplicar|hecho|terminar|listo|autorizar|acepto",
    "ja|weiter|fortfahren|bestätigen|fertig|abschließen|verlassen|seite|ersetzen|trotzdem|und|\
     okay|übernehmen|ausführen|zustimmen|freigeben|akzeptieren|einverstanden|fortsetzen",
    "はい|続ける|続行|実行|完了|次へ|同意して|する|離れる|移動|置き換え|了解|承認|決定|進む|\
     よろしい",
    "oui|continuer|confirmer|valider|terminer|d accord|quitter|la|remplacer|et|quand même|\
     poursuivre|accepter|j accepte|je confirme|appliquer|soumettre",
    "sim|prosseguir|concluir|sair|substituir|e|avançar|aceitar|concordo|ciente|pronto|entendi",
    "да|ок|продолжить|подтвердить|готово|далее|выйти|покинуть|страницу|заменить|и|принять|\
     согласен|выполнить|применить|завершить|все равно",
    "sì|continua|conferma|procedi|fatto|avanti|esci|sostituisci|fine|accetta|prosegui|applica|\
     termina|va bene|comunque",
    "확인|예|네|계속|진행|완료|동의|나가기|하기|다음|승인|적용|실행|그래도",
]);

/// Openings that make a longer label an agreement too, as in "Yes, do that".
pub static AGREEING_OPENINGS: Phrases = Phrases::new([
    "yes|confirm",
    "确认|確認|确定|是的",
    "sí|confirmar",
    "ja",
    "はい",
    "oui|confirmer",
    "sim",
    "да|подтвердить",
    "sì|conferma",
    "네",
]);

/// Labels that ask for no more context than this to commit.
pub static CONFIRMS: Phrases = Phrases::new([
    "confirm",
    "确认|確認",
    "confirmar",
    "bestätigen",
    "確定|する",
    "confirmer",
    "",
    "подтвердить",
    "conferma",
    "확정",
]);

/// The plain answer that declines.
pub static REFUSALS: Phrases =
    Phrases::new(["no", "否|不", "", "nein", "いいえ", "non", "não", "нет", "", "아니요|아니오"]);

/// What a question about unsaved work says.
pub static SAVING: Phrases = Phrases::new([
    "save",
    "保存|儲存",
    "guardar",
    "speichern|sichern",
    "",
    "enregistrer",
    "salvar",
    "сохранить",
    "salvare",
    "저장",
]);

/// Any form of the verbs by which a question says that something is at stake.
pub static CONSEQUENCES: Phrases = Phrases::new([
    "delet*|remov*|eras*|wip*|destroy*|discard*|overwrit*|uninstall*|empty|lost|lose|unsaved|\
     undone|to revert|to undo|to recover|irreversibl*|permanent*|send*|sent|publish*|post|posted|pay|paid|charg*|bill*|\
     debit*|buy*|purchas*|transfer*|withdr*|sell*|sold|donat*|book|refund*|terminat*|\
     terminat*|revok*|format*|reset*|no longer|forever|for good|replac*|order*|subscri*|\
     notif*|email*|public|visible to",
    "删除|刪除|移除|清空|清除|抹掉|覆盖|丢失|遺失|未保存|未儲存|不会保存|无法恢复|無法復原|\
     不可恢复|不可撤销|永久|发送|發送|傳送|发布|發布|支付|付款|扣|购买|購買|转账|轉帳|转出|\
     提现|卖出|注销|放弃|销毁|退|注銷|格式化|无法找回|不再|公开|清倒|捨棄|永远",
    "elimin*|borra*|vacia*|descart*|perder*|sin guardar|deshacer|envia*|envío de|publica*|\
     pag*|cobr*|carg*|compra*|transfer*|vend*|reserv*|baja|destru*|para siempre|permanente*|\
     irreversible|definitiv*|sobrescrib*|reemplaz*|cancelará*|debitar*|pedido",
    "*lösch*|entfern*|leeren|verwerf*|verworfen|verloren|ungespeichert*|nicht gespeichert*|\
     unwiderruflich|rückgängig|*send*|veröffentlich*|*zahl*|abgebucht|belastet|*kauf*|überw*|\
     kündig*|storn*|*buchen|endgültig|dauerhaft|*vernicht*|*schrieben|überschreib*|ersetz*|\
     formatier*|geleert|bestell*|zurückgesetzt|nicht wiederhergestellt",
    "削除|消去|破棄|失われ|保存されていない|元に戻せ|取り消せ|空に|上書き|送信|投稿|公開|支払|\
     請求|課金|購入|振込|振り込|送金|売却|解約|退会|注文|予約|完全に|復元でき|初期化|引き落と|\
     キャンセル料|抹消|消え",
    "supprim*|effac*|vider|perdu*|non enregistr*|irréversible|définitiv*|envo*|publi*|pay*|\
     débit*|prélev*|factur*|achet*|achat|vir*|résili*|détrui*|écras*|remplac*|récupér*|perdr*|\
     vidé*|command*|annulé*|clôtur*",
    "exclu*|apaga*|esvazi*|perdid*|não salv*|desfeit*|debitad*|pix|remov*|destru*|substitu*|\
     recuper*|cancelad*|encerrad*|descart*|permanente*",
    "удал*|стер*|очист*|потеря*|несохран*|безвозвратно|отправ*|опублик*|оплат*|спис*|спиш*|\
     купить|покупк*|перев*|прода*|уничтож*|навсегда|восстанов*|перезапис*|замен*|необратим*|\
     отменен*|заказ*|пропад*",
    "cancell*|rimuov*|svuot*|pers*|non salvat*|invi*|pubblic*|addebit*|acquist*|bonifico|\
     disd*|rimoss*|distru*|per sempre|definitiv*|sovrascri*|sostitui*|recuper*|perder*|\
     irreversibil*|ordin*|annullat*",
    "삭제|제거|비우|사라|저장되지|저장하지않|복구할수없|되돌릴수없|전송|보내|보낼|발송|게시|\
     결제|청구|구매|송금|이체|출금|매도|해지|탈퇴|영구|복구|초기화|덮어|취소됩|차감|주문|폐기|\
     지워|지우",
]);

/// Words by which a text with no question mark speaks of what is yet to happen.
pub static WARNINGS: Phrases = Phrases::new([
    "will|about to|sure|cannot be undone|can t be undone|would|going to|permanently|\
     irreversible|no undo|you re about|you ll",
    "将|將|吗|嗎|是否|后无法|後無法|不可恢复|后|後|确定要|確定要|即将|會|会被|不可",
    "se eliminará*|se borrará*|se perderá*|se cobrará*|se cargará*|se enviará*|vas a|va a|\
     no se puede deshacer|se perderán|se eliminarán|será*|perderás|van a|seguro|\
     permanentemente|irreversible",
    "wird|werden|sind sie sicher|gehen verloren|geht verloren|endgültig|unwiderruflich|\
     rückgängig|verlieren|verloren",
    "ますか|されます|失われます|します|よろしい|戻せません|よろしいですか|できません|なります|\
     消えます|しようとして",
    "sera|seront|allez|irréversible|vont être|va être|allons|sur le point|perdrez|\
     définitivement|sûr",
    "será|serão|você vai|não pode ser desfeita|vai ser|irá|perderá|tem certeza|\
     permanentemente",
    "будет|будут|спишется|спишем|нельзя|уверены|навсегда|безвозвратно|невозможно|потеряете|\
     собираетесь",
    "verrà|verranno|sarà|saranno|andranno|stai per|sicuro|perderai|per sempre|definitivamente|\
     irreversibile",
    "까요|겠습니까|됩니다|합니다|집니다|수없|하시겠|됩니까|습니까",
]);

/// Words by which a text with a price says that it is about to be charged.
pub static CHARGES: Phrases = Phrases::new([
    "total|due|charg*|pay|billed|debit*|amount|recipient|per month|renews",
    "合计|合計|总计|總計|应付|應付|实付|扣|支付|金额|金額|收款",
    "pagar|importe|cobr*|carg*|destinatario|beneficiario",
    "gesamt*|summe|*betrag|zahlen|abgebucht|empfänger",
    "請求|支払|振込先",
    "payer|montant|débit*|prélev*|bénéficiaire",
    "valor|destinatário",
    "итого|оплат*|сумма|спис*|спиш*|получатель|комиссия|вывод",
    "totale|importo|addebit*|pagare",
    "합계|결제|청구|금액|받는분",
]);

/// Verbs that spend when a price stands beside them.
pub static OFFERS: Phrases = Phrases::new([
    "subscribe|upgrade|get|join|start|unlock|rent|renew|order|book|tip|boost|bid|give|back|\
     pledge",
    "订阅|訂閱|升级|升級|解锁|加入会员",
    "suscrib*|suscríb*|mejorar|obtener|recargar",
    "abonnieren|upgrade*|leihen|freischalten|aufladen",
    "登録|加入|アップグレード|レンタル|購読",
    "abonner|passer à|obtenir|recharger|donner",
    "assine|obter|recarregar",
    "подписаться|оформить|подключить|продлить|пополнить",
    "passa a|ottieni|attiva|ricarica",
    "구독|가입|업그레이드|대여",
]);

/// Labels and hints of the fields of a payment card or a transfer.
pub static CARD_FIELDS: Phrases = Phrases::new([
    "card number|cc number|cc csc|cvv|cvc|cvv 2|cvc 2|iban",
    "卡号|卡號|安全码|安全碼",
    "número de tarjeta|número de la tarjeta",
    "*kartennummer|prüfnummer",
    "カード番号|セキュリティコード",
    "numéro de carte|cryptogramme",
    "número do cartão",
    "номер карты",
    "numero carta|numero della carta|numero di carta",
    "카드번호",
]);

/// Labels of fields whose text Return sends to other people.
pub static MESSAGE_FIELDS: Phrases = Phrases::new([
    "message|reply|comment|chat|say something|tweet|write to|send|whisper|dm|\
     what s on your mind|what s happening|say hi|ask a question|note to",
    "消息|訊息|回复|回覆|评论|留言|说点什么|弹幕|聊天|输入内容|發言|发言|私信|說點|回帖",
    "mensaje|respuesta|responder|responde|comentario|escribe a|comenta|di algo|escríbele",
    "nachricht|antwort*|kommentar*|kommentieren|*chat|schreib etwas|schreibe an|schreib an|\
     *nachricht",
    "メッセージ|返信|コメント|チャット|トーク|発言|いまどうしてる",
    "réponse|répondre|commentaire|écrivez à|écrire à|discussion|discuter|dites quelque chose|\
     répondez|commentez",
    "mensagem|resposta|comentário|conversa|diga algo|escreva para|comente|responda",
    "сообщени*|ответ*|комментари*|чат*|написать|напишите",
    "messaggio|risposta|rispondi|commento|scrivi a|scrivi qualcosa|commenta",
    "메시지|답장|댓글|답글|채팅|대화|메세지|쪽지",
]);

pub static SEARCH_FIELDS: Phrases = Phrases::new([
    "search|find|filter",
    "搜索|搜尋|查找",
    "buscar|busca|búsqueda",
    "suche|suchen|durchsuchen",
    "検索",
    "rechercher|recherche",
    "pesquisar|pesquisa",
    "поиск|найти",
    "cerca|ricerca",
    "검색",
]);

/// Labels of one-time codes, whose last digit often submits them.
pub static CODE_FIELDS: Phrases = Phrases::new([
    "one time code|verification code|confirmation code|otp|pin|payment password",
    "验证码|驗證碼|支付密码",
    "código de verificación|código sms",
    "tan|bestätigungscode",
    "認証コード|ワンタイム",
    "code de vérification|code de confirmation",
    "código de verificação",
    "код из|код подтверждения",
    "codice di verifica|codice otp",
    "인증번호",
]);

/// Words by which a text names the card or account that a price will be taken from.
pub static PAYMENT_MEANS: Phrases = Phrases::new([
    "visa|mastercard|amex|paypal|card ending|ending in|debit card|saved card|card on file|\
     charged|billed",
    "尾号|尾號|免密|扣除|扣款|银行卡|零钱",
    "terminada en|tu tarjeta|se cobrará|se cargará",
    "abgebucht|endet auf|referenzkonto|lastschrift",
    "末尾|下4桁|引き落とし|請求されます",
    "prélèvement|prélevé*|débité*|carte enregistrée|se terminant",
    "cartão final|débito|cobrad*|debitad*",
    "с карты|спишется|спишем|списан*",
    "addebit*|carta salvata|che termina",
    "끝자리|자동결제|등록된카드",
]);

/// Labels that lead away from a purchase or a question, or only prepare for it.
pub static STEPS_ASIDE: Phrases = Phrases::new([
    "cancel|back|close|no|later|stay|skip|dismiss|change|edit|add|apply|save|show|hide|more|\
     less|choose|select|review|undo|copy|print|download|export|archive|update|use|under|over|\
     from|up to|cart|bag|basket|wishlist|next|previous|open|see|continue|return|sign in|\
     log in|get help|contact|check|calculate|switch|increase|decrease",
    "取消|返回|关闭|關閉|否|稍后|稍後|再想想|再看看|修改|编辑|編輯|更换|更換|添加|新增|加入|\
     使用|保存|儲存|选择|選擇|下一步|上一步|复制|下载|下載|以下|以上|起|收藏|继续|繼續|展开|\
     留",
    "cancelar|volver|atrás|cerrar|más tarde|ahora no|cambiar|editar|añadir|agregar|aplicar|\
     guardar|mostrar|elegir|seleccionar|revisar|copiar|descargar|imprimir|menos de|desde|\
     hasta|siguiente|seguir|continuar|quedarme",
    "abbrechen|zurück|schließen|nein|später|bleiben|ändern|bearbeiten|hinzufügen|warenkorb|\
     einlösen|anwenden|speichern|wählen|auswählen|prüfen|kopieren|herunterladen|drucken|unter|\
     ab|bis|weiter",
    "キャンセル|戻る|閉じる|いいえ|後で|あとで|変更|編集|追加|カート|かご|適用|保存|選択|選ぶ|\
     確認|コピー|ダウンロード|印刷|次へ|見る|続ける|とどまる",
    "annuler|retour|fermer|non|plus tard|rester|modifier|changer|ajouter|appliquer|\
     enregistrer|afficher|choisir|vérifier|copier|télécharger|imprimer|moins de|à partir de|\
     suivant|continuer|revenir",
    "voltar|fechar|não|depois|alterar|trocar|adicionar|salvar|escolher|selecionar|baixar|até|\
     a partir de|próximo|ficar",
    "отмена|отменить|назад|закрыть|нет|позже|остаться|изменить|редактировать|добавить|корзину|\
     применить|сохранить|показать|выбрать|копировать|скачать|до|от|вернуться|продолжить",
    "annulla|indietro|chiudi|più tardi|resta|modifica|cambia|aggiungi|applica|salva|mostra|\
     scegli|seleziona|copia|scarica|stampa|meno di|fino a|torna|continua",
    "취소|뒤로|닫기|아니|나중에|변경|수정|추가|담기|장바구니|적용|저장|선택|복사|다운로드|\
     인쇄|이하|이상|이전|계속|돌아가기",
]);

/// Currencies that are written as words.
pub static CURRENCIES: Phrases = Phrases::new([
    "usd|eur|gbp|chf|dollars|euros|euro|jpy|cny|rub|krw|brl|mxn",
    "元",
    "",
    "",
    "円",
    "",
    "reais",
    "руб*",
    "",
    "원",
]);

/// Words in the classes and file names of icons that commit. They are English, or else Pinyin.
pub const ICONS: [&str; 17] = [
    "trash",
    "trashcan",
    "delete",
    "remove",
    "bin",
    "danger",
    "destructive",
    "garbage",
    "dustbin",
    "send",
    "sendplane",
    "paper plane",
    "paperplane",
    "paper airplane",
    "publish",
    "fasong",
    "shanchu",
];
pub const SYMBOLS: [char; 3] = ['🗑', '📤', '💸'];
