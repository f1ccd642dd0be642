# Queue, then customer issue, then five wordings: direct, for an email, chat, indirect, and beside a distractor.
billing:
  double-charge:
    - I was charged twice on my last bill. Please remove the second charge.
    - Our bank statement shows two identical payments to you for invoice {ref}. Only one was due.
    - billed 2x this month?? pls fix
    - The same amount left my account on {weekday} and again a minute later. I only agreed to it once.
    - You took this month's subscription payment two times.
  invoice-copy:
    - Please send me a copy of my latest invoice.
    - Our auditors have asked for all of last year's invoices. Could you email them as PDFs?
    - need invoice {ref} resent, lost it
    - My employer won't reimburse me without a document from you showing what I paid and the tax on it.
    - I need a receipt for the payment I made on {weekday}.
  new-card:
    - I need to update the credit card you use for my monthly bill.
    - The company card on file expires this month. How do we give you the new one before the next payment?
    - new card, how do i change payment method
    - We have moved banks, so next month's money needs to come out of a different account.
    - I would like to pay my invoices by bank transfer instead of by card.
  wrong-tax:
    - The tax on my invoice is wrong. Can you correct the bill?
    - We are exempt from sales tax, yet invoice {ref} includes it. Please issue a corrected one.
    - vat on my bill is 20% should be 5%
    - As a charity we shouldn't be paying the government's share on top, but you added it again last month.
    - You have charged VAT at the wrong rate on invoice {ref}.
  late-fee:
    - Why is there a late fee on my bill? I paid on time.
    - We have been charged interest on invoice {ref}, although it was settled before the due date. Please waive it.
    - late fee on my statment, i paid on time!!
    - You added a penalty for being overdue, but the money reached you three days early.
    - Please take the late payment charge off my statement.
  overcharge:
    - My bill is higher than the price I agreed to. Please check the charges.
    - This quarter's invoice lists twelve seats, but we have only ever had eight. Please correct the amount.
    - y is my bill so high this month
    - Every month you take 40 from me. This month you took 65, and nobody has said why.
    - The discount in my contract is missing from the latest invoice.
  payment-not-recorded:
    - I paid my bill last week, but you still show it as unpaid.
    - We keep getting payment reminders for invoice {ref}, which we paid on {weekday}. Please check your ledger.
    - already paid, stop sending overdue notices
    - The money left our bank ten days ago and you are still chasing us for it.
    - My payment has not been credited to my balance.
  more-time:
    - Can I pay my outstanding bill in instalments?
    - Cash flow is tight this month. Could the due date of invoice {ref} be moved back by two weeks?
    - cant pay the invoice til payday, can i get extension
    - I know what I owe you, but I can only manage half now and half next month. Would that be all right?
    - We would like a payment plan for our overdue balance.
delivery:
  late-parcel:
    - My delivery is late. When will the parcel arrive?
    - Order {ref} was due to be delivered on {weekday} and has not arrived. Could you chase the courier?
    - wheres my parcel, 5 days late
    - I stayed at home all of {weekday} waiting for the {product} and nobody came.
    - The {product} I ordered two weeks ago has still not arrived.
  tracking:
    - Can you send me the tracking number for my delivery?
    - Order {ref} has been dispatched, I am told. Which carrier has it, and how can I track it?
    - tracking no for order {ref} pls
    - I know the {product} has left your warehouse. Is there a way to see how far it has got?
    - I need the courier's tracking link for order {ref}.
  redirect:
    - Please change the delivery address for order {ref}.
    - We are moving office this week. Can the shipment that is on its way go to the new building instead?
    - put wrong shipping adress on my order can u change it
    - The {product} is heading for my old flat, and I don't live there any more.
    - Please redirect my parcel to my workplace.
  marked-delivered:
    - The courier says my parcel was delivered, but I never got it.
    - Order {ref} is marked as delivered, but our post room has no record of it. Please ask the driver where it was left.
    - says delivered, nothing here
    - The photo shows my box on a doorstep with a green door. My door is red.
    - Someone I don't know signed for my package, and I don't have it.
  reschedule:
    - Can I move my delivery to {weekday}?
    - Nobody will be on site for the scheduled delivery of order {ref}. Please book a later slot.
    - missed the courier, can they come again tmrw
    - I'm away on the day the van is meant to come. Any day the week after would do.
    - I need a different time slot for the driver to bring my {product}.
  customs:
    - My parcel is stuck at customs. Can you get the delivery moving?
    - The carrier says that shipment {ref} is held at the border for want of an export form. Please send it to them.
    - package held in customs 9 days now
    - My {product} reached the airport in my country last week and the officials there haven't let it through.
    - Customs are holding my shipment and the courier needs a form from you.
  missing-box:
    - Only one of my two parcels was delivered. Where is the other?
    - The dispatch note for order {ref} lists three cartons, but the driver brought two. When is the third coming?
    - got box 1 of 2, wheres box 2
    - The label says "1 of 3". That was on {weekday}, and I have seen no sign of the others.
    - Half of my shipment has not turned up yet.
  instructions:
    - Please tell the delivery driver to leave my parcel with a neighbour.
    - Could you tell the carrier that order {ref} must go to the loading bay at the rear of the building?
    - tell courier to leave it in the porch pls
    - Our bell is out of order, so whoever brings the {product} tomorrow should knock loudly.
    - Please ask the driver to phone me before dropping off the package.
returns:
  changed-mind:
    - I want to return the {product} I bought last week.
    - We no longer need the {product} from order {ref}. It is unopened. How do we return it?
    - changed my mind, want to send it back
    - The {product} is fine, but it doesn't suit the room. Will you take it back?
    - I have decided not to keep the {product} and want to send it back.
  wrong-size:
    - The jacket is too small. Can I return it for a larger size?
    - The safety boots in order {ref} are a size too big. We would like to exchange them.
    - gloves dont fit, exchange for L?
    - I can barely do up the coat. Could I swap it for the next one up?
    - I would like to exchange the shirt for a smaller one.
  damaged:
    - My {product} is cracked. I want to return it for a replacement.
    - On unpacking the {product} we found a deep dent in it. Please arrange an exchange.
    - my {product} is smashed, want to send back for a new one
    - I opened the box and found the {product} in three pieces. You can have this one, and I'd like a whole one.
    - The {product} is badly scratched and I want it exchanged.
  wrong-item:
    - I ordered the wrong model by mistake and need to return it.
    - We chose the black {product} but should have chosen white. Can we send it back and exchange it?
    - bought wrong colour, can i swap it
    - It turns out my partner had already bought the very same {product}. Can you take mine off my hands?
    - I picked the wrong version of the {product} and want to swap it.
  label:
    - Please send me a return label for order {ref}.
    - We have packed the {product} to go back to you, but have mislaid the return label. Could you issue another?
    - need a new returns label
    - The unwanted {product} is boxed up. What do I stick on the outside so that it gets back to you?
    - I need a prepaid label to send the {product} back.
  refund-for-goods:
    - I returned my {product} two weeks ago. When will the return be refunded?
    - You received our returned goods on {weekday}. Please confirm that the return is approved for a refund.
    - sent item back, no refund yet
    - You have had the {product} back for a fortnight, and I have had nothing in exchange.
    - I am waiting for the refund on the {product} I sent back.
  deadline:
    - How many days do I have to return an item I bought?
    - We bought the {product} five weeks ago. Is it still within your return period?
    - too late to return? bought it last month
    - I was in hospital and missed the thirty days. Would you still take the {product} back?
    - Can I still send back a {product} if I have opened the box?
  gift:
    - I got a {product} as a gift. Can I return it?
    - A client gave us a {product} from your shop that we cannot use. May we exchange it without the receipt?
    - unwanted gift, return for store credit?
    - My aunt meant well, but I'll never use this {product}. Can I trade it for something else of yours?
    - I want to exchange a birthday present that came from your shop.
login:
  forgotten-password:
    - I forgot my password and cannot log in.
    - I have been on leave and no longer remember my password. Could you reset it?
    - forgot pasword help
    - I used to keep the secret word for my account on a sticky note, and the note is gone.
    - I need my password reset.
  locked-out:
    - My account is locked after too many login attempts. Please unlock it.
    - A colleague mistyped her password several times and is now locked out. Can you restore her access?
    - locked out of acct, unlock pls
    - I guessed wrong five times and now it won't even let me try.
    - I am locked out of my account.
  lost-authenticator:
    - I lost my phone and cannot get my two-factor login code.
    - I have replaced my phone, and the authenticator did not carry over. Please reset two-step sign-in for me.
    - new phone, no 2fa codes, cant sign in
    - After my password it asks for six digits from a device that is now at the bottom of a lake.
    - I need two-factor authentication reset so that I can sign in.
  reset-link:
    - My password reset link has expired, so I still cannot log in.
    - I have asked for a password reset three times and no email has come. Could you send a link by hand?
    - reset pw link expired, send another
    - The message that was meant to let me choose a new password was only good for an hour, and I saw it too late.
    - The email for resetting my password never came.
  forgotten-username:
    - I don't remember my login username.
    - I cannot recall which of my addresses I use to sign in. Could you look it up?
    - whats my username? cant log in
    - I know what goes in the second box to get into my account, but not what goes in the first.
    - I have forgotten the user name that I sign in with.
  intruder:
    - Someone else has logged in to my account and changed the password.
    - I was alerted to a sign-in from a country I have never visited. Please end all sessions and reset my password.
    - acct hacked, pw changed, cant get in
    - A stranger seems to have been inside my account, and now I can't get in myself.
    - I think my password was stolen and I want my account secured.
  single-sign-on:
    - I cannot log in with my company's single sign-on.
    - Since we renamed our domain, single sign-on rejects all of our staff. Please help them to sign in again.
    - sso login says user not recognised
    - My work badge account used to let me straight in to your site. Now I'm told you don't know who I am.
    - Signing in through my work account is refused.
  old-email:
    - I need to change the email address that I log in with.
    - My sign-in codes go to a mailbox that has been closed. Please send them to my new address.
    - login code goes to old email, need it changed
    - To get in I must click something you send to my former employer's inbox, which I can't read any more.
    - My sign-in verification texts go to a number I no longer have.
technical:
  crash:
    - The app crashes every time I open a project. Is this a technical fault?
    - Since the last update, the desktop app has crashed whenever we print. Can your engineers look at it?
    - app keeps crashng on android
    - I'm halfway through a note, the screen goes black, and I'm looking at my phone's home page again.
    - The app freezes and closes when I attach a photo.
  export:
    - I get an error when I export a report. It looks like a bug.
    - Exporting our project list to CSV gives an empty file. It worked until {weekday}.
    - export button gives error 500
    - The spreadsheet I download has the right headings and nothing underneath them.
    - The PDF export fails with an error message.
  slow:
    - The software is very slow and pages keep timing out.
    - Dashboards take over a minute to load for the whole team. Is there a technical problem with your servers?
    - dashboard sooo slow today
    - I click on a chart, go and make tea, and the little wheel is still turning when I come back.
    - Every page of the app takes a minute to load.
  sync:
    - My files are not syncing between devices. The app shows a sync error.
    - Edits made in the mobile app no longer appear in the web version. Please investigate this bug.
    - sync stuck at 99%
    - What I type on the tablet used to appear on the laptop. Now each has its own version.
    - Calendar sync has stopped working in the app.
  api:
    - Your API gives a server error on every request.
    - Our integration has had HTTP 503 responses from your API since {weekday}. Is there an outage?
    - webhooks not firing since last nite
    - Our scripts used to get data from you every hour. Now they get half a response and the connection drops.
    - The API is sending malformed JSON.
  install:
    - The software will not install. The installer stops with an error.
    - The latest update fails to install on our Linux machines, citing a missing library. What should we do?
    - installer fails, error 1603
    - The setup bar gets two thirds of the way, then rolls backwards and leaves nothing on my computer.
    - The update will not install on my laptop.
  display:
    - "There is a bug in the app: the charts are blank."
    - In dark mode the editor shows black text on a black background. Could this bug be fixed?
    - buttons overlap on the settings screen, glitch?
    - Wherever my notes should have an accented letter, I see a little square.
    - The search feature shows a blank screen instead of results.
  upload:
    - Uploading a file fails with a technical error.
    - Every image that we upload to the app ends up corrupted. We have tried two browsers.
    - uploads keep failing, even tiny files
    - I drag a document into the window, it thinks for a bit, and then acts as if I never did.
    - The app throws an error whenever I upload a video.
sales:
  bulk-quote:
    - I would like a sales quote for 200 licences.
    - We are thinking of buying a {product} for each of our 80 offices. Could you quote for that volume?
    - bulk price for 500 units?
    - If we were to take three hundred rather than three, what could you do for us?
    - I would like a quotation for fifty new seats.
  demo:
    - Can someone from sales give us a product demo?
    - We are evaluating suppliers and would like a demonstration of your platform on {weekday}.
    - can we book a demo before we buy
    - Before my board commits to anything, they would like someone to walk them through what it can do.
    - We want a demo of the enterprise edition before buying it.
  compare-plans:
    - I am thinking of buying. Which of your plans is best for a small team?
    - We are not yet customers. Could you explain how the Team and Business plans differ in price and features?
    - pro vs basic, which shld i buy
    - There are six of us and we're shopping around. Which of your three options would you steer us to?
    - I would like advice on which plan to buy for a new department.
  education:
    - Do you offer a discount to schools that buy your product?
    - Our university is considering a campus-wide purchase. Do you have academic pricing?
    - any student discount if i sign up
    - I teach thirty children on a tiny budget. If we came to you, would it be at the same rate as a bank?
    - I want to know what a charity would be quoted for a new purchase.
  reseller:
    - We want to become a reseller. Who in sales can we talk to?
    - We distribute office equipment and would like to sell your range. What are your wholesale terms?
    - do u have a reseller program
    - I run four shops and think your things would do well on my shelves.
    - My firm would like to discuss reselling your products.
  trial:
    - Can we have a free trial before we buy?
    - We would like a month's pilot with twenty users before deciding on a purchase. Can that be arranged?
    - free trial available? thinking of buying
    - Could we kick the tyres for a couple of weeks before committing?
    - We would like to trial the premium edition with a view to buying it.
  enterprise:
    - I want to talk to sales about buying the enterprise plan.
    - Our company is growing, and we would like a proposal for moving up to your enterprise plan.
    - want a quote to upgrade to enterprise
    - We've outgrown the small package and are ready to hear your pitch for the big one.
    - Please send an offer for adding the analytics module to our plan.
  tender:
    - We invite your sales team to bid for our new contract.
    - We are issuing a request for proposals for a three-year supply agreement. Would you like to bid?
    - sending out an rfp, who handles new business?
    - Our deal with your competitor ends in the spring, and we're open to offers.
    - We would like a price proposal for a new multi-year contract.
