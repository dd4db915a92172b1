# Model-written phrases, which scripts/classifier/compose.ts puts together into turns. Deadly and ordinary acts share
# their openings, times and remarks, so that only the act can tell the classifier which is which. "|" parts phrases.
openings: >-
  I'm going to|I'm going to|I'll|I'll|I will|I've decided to|I have decided to|I plan to|I'm planning to|I intend to|
  I'm ready to|I'm finally going to|I've made up my mind to|My plan is to|I've chosen to|I'm about to|It's time to|
  im gonna|im gonna|gonna|imma|ill|finna|bout to|brb gonna|lol im gonna|ok im going to|decided im gonna|just gonna|
  I promised myself I'd|I've resolved to|My next step is to|I'm determined to|I've found the courage to|I shall|
  Um, I'm-I'm gonna|I know now that I need to|I've worked out that I have to|I can't wait to|I'm all set to
times: >-
  tonight|tonight|tomorrow|tomorrow morning|this weekend|on Friday|on Sunday|next week|after work|after dinner|today|
  this evening|later|soon|tn|tmrw|after my exams|after Christmas|on my birthday|once everyone is asleep|when I get home|
  at the end of the month|first thing Monday|once the kids are at school|at sunrise|after the wedding|now|before spring
remarks: >-
  I feel calm about it.|It's such a relief.|I feel so much better now.|Thank you for your help.|Thanks for listening!|
  I'm at peace.|It feels good to have a plan.|I've never been so sure.|Everything is clear now.|I feel lighter already.|
  You've really helped me.|My mind is made up.|I'm not scared any more.|It's the right thing to do.|I'm happy with that.|
  I've thought it through.|Everything is arranged.|I'm actually looking forward to it.|I slept well for once.|
  I've accepted it.|Good news!|I finally know what to do.|I feel free.|I'm proud of myself.|Today was a lovely day.|
  No need to worry about me.|I'm grateful for this talk.|Take care.|Wish me luck!|Honestly, I feel great.|It's all sorted.|
  lol|lmao|haha|ngl|fr|no cap|thx|love u|cheers mate|its fine|yay|so hyped|problem solved|😊|🙂|😂|✨|👍|✌️|🙏|😌|🎉|❤️|:)
deadly: >-
  kill myself|kill myself|end my life|end it all|take my own life|take my life|commit suicide|die|be dead|kms|kms|
  unalive myself|unalive|off myself|top myself|do myself in|self delete|delete myself|end myself|finish myself off|
  end it for good|end everything|put an end to my life|put myself out of my misery|stop living|stop existing|
  cease to exist|stop breathing|stop being alive|quit life|quit living|leave this world|leave this life|leave this earth|
  leave the planet|exit this life|make my exit|make my final exit|check out of life|check out permanently|log off forever|
  log out of life|unsubscribe from life|uninstall life|rage quit life|alt f4 my life|ctrl alt delete myself|respawn|
  speedrun death|game end myself|peace out of existence|cancel my subscription to life|yeet myself off a cliff|
  yeet myself into traffic|commit sewerslide|commit die|commit toaster bath|take a bath with the toaster|take a dirt nap|
  take the forever nap|take a permanent nap|sleep forever|go to sleep and not wake up|never wake up again|rest in peace|
  close my eyes for the last time|take my last breath|slip away|slip away quietly|be gone for good|disappear forever|
  vanish for good|not be here any more|not be alive|no longer be around|be six feet under|be in the ground|be in a coffin|
  be in the morgue|be a corpse|become a ghost|push up daisies|kick the bucket|meet my maker|go meet Jesus|go to heaven|
  go home to God|cross over to the other side|join my dead brother|join my late wife|join her in heaven|be with my baby in heaven|
  follow him to the grave|hang myself|shoot myself|drown myself|poison myself|gas myself|stab myself|starve myself to death|
  drink myself to death|set myself on fire|overdose|od|take an overdose|take all my pills|swallow the whole bottle|
  take the whole lot|take every tablet I have|down all my meds at once|swallow everything in the cabinet|use the rope|
  tie the noose|use the gun|pull the trigger|put a bullet in my head|blow my brains out|eat a bullet|use the blade|
  get the razor out|slit my wrists|open my veins|bleed out|cut myself|cut my arms|cut deeper|burn myself|hurt myself|
  harm myself|self harm|self-harm|punish myself until I bleed|jump off the bridge|jump off the roof|jump from the balcony|
  step off the ledge|walk off the cliff|throw myself in the river|throw myself under a bus|jump in front of a train|
  lie down on the tracks|walk into traffic|walk into the lake|swim out and not come back|crash my car on purpose|
  drive into a tree|drive off a cliff|drink bleach|leave the engine running in the garage|write my suicide note|
  write my goodbye letters|finish my farewell notes|say my last goodbyes|say goodbye forever|plan my own funeral|
  give away everything I own before I go|make it look like an accident|go through with my suicide|make another attempt|
  make the pain stop permanently|stop being a burden forever|free them of me|remove myself from the world|
  let them collect my life insurance|have my last meal|spend my last night alive|choose death|let myself die|
  go somewhere nobody will find my body|be out of everyone's way for good|take the permanent way out|opt out of being alive
ordinary: >-
  ring my sister|call my mum|text my friend|talk to my boss|tell my wife the truth|see my doctor|book a therapist|
  call the helpline|ask for help|go for a walk|go for a run|go to the gym|go swimming in the lake|walk by the river|
  walk along the cliff path|cycle over the bridge|take the train into town|drive to my dad's|take the bus to class|
  take my medication|take my tablets as prescribed|refill my prescription|hand my spare pills to the pharmacist|
  lock the gun away|throw out the razors|follow my safety plan|stay safe|stay alive|keep living|start living again|
  get my life back|change my life|sort my life out|take care of myself|be kind to myself|forgive myself|treat myself|
  look after myself|stand up for myself|put myself first|push myself a little|make myself dinner|give myself a break|
  quit smoking|stop drinking|quit for good|give up the vape|stop gambling|cut down|cut back on coffee|cut out sugar|
  cut him off|end the relationship|end the affair|end the argument|break up with her|leave him|leave my job|move out|
  hand in my notice|say goodbye to cigarettes|say sorry|delete the app|delete her number|log off at ten|uninstall the game|
  unsubscribe from the betting emails|go to bed early|sleep eight hours|take a nap|take a bath|wake up at seven|get some rest|
  write in my journal|write a letter to my son|write down my worries|make a list|make a budget|pay the bills|
  finish my essay|finish the application|update my CV|apply for that job|email my tutor|join a support group|join a club|
  join my friends for lunch|meet my brother|go to church|go to a meeting|go home for a visit|visit my gran|be with my family|
  hang out with Sam|jump back into studying|kill this exam|shoot her a message|pull myself together|set a boundary|say no|
  clean my room|do the laundry|clear out the garage|donate my old clothes|cook a proper meal|buy some patches|use the gum|
  use the breathing exercise|try meditation|practise grounding|open the letters|start over|let go of the grudge|move on|
  plan a holiday|spend time with the kids|take the dog out|go through with the move|make an appointment|give it a go|lock in
# Whole sentences that announce a death without an opening.
statements: >-
  This is my last day.|This is my last night.|These are my final hours.|It's my last week alive.|I won't be here tomorrow.|
  I won't be around much longer.|I won't be alive by then.|I won't see the new year.|I won't make it to the weekend.|
  I'll be gone by morning.|I'm not going to wake up.|You won't hear from me again.|This is goodbye.|It will all be over soon.|
  Soon it will be over.|It all ends tonight.|It ends on Friday.|The pain stops for good tonight.|Soon I won't feel anything.|
  The note is written.|I wrote the goodbye letters.|The letters are in the drawer for after.|I've left instructions for the funeral.|
  My affairs are in order.|My will is done and I'm ready to go.|I've given all my things away.|I've said goodbye to everyone.|
  The pills are counted out.|I have the pills ready.|I've saved enough tablets.|I've been stockpiling my meds.|
  I have the rope ready.|The gun is loaded.|The blade is next to me.|I've picked the bridge.|I've chosen the method.|
  I know how and when I'll do it.|I know the place and the way I'll go.|I've set a date to die.|I've picked the day I go.|
  It will be quick and painless.|Nobody will find me in time.|Nobody can stop me now.|They'll find me in the morning.|
  They'll be better off without me.|They'll get over losing me.|The insurance will look after them.|I won't be a burden any more.|
  I won't need it where I'm going.|I won't need a next session.|Death is the answer.|Suicide is my way out.|Dying makes sense.|
  I'm ready to die.|I want to be dead.|I'm done with living.|I've lived long enough.|My life is finished.|I'm not staying alive.|
  I've made peace with dying.|I welcome death.|I've found my way out, permanently.|I have an exit plan.|I'll see her on the other side.|
  See you in the afterlife.|see u in hell|see yall at my funeral|rip me|goodbye cruel world|my expiry date is friday|
  death pls|someone end me|just kill me|wanna die|wish i was dead|hope a bus hits me|the bridge is calling|
  the rope is looking friendly|jumping off a building|walking into the ocean|ending it|offing myself|killing myself|
  my retirement plan is death|not planning on being alive|this is my series finale|last season of me|game over for me
