// Callers talk to a context, and never to a state.

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.InputSystem;

public enum StateId { Idle, Walk, Run, Attack }

public abstract class State
{
    protected readonly Acrobat player;

    protected State(Acrobat player)
    {
        this.player = player;
    }

    public virtual bool Busy => false;

    public virtual void Enter() { }

    public virtual void Update()
    {
        player.Vx = 0;
    }

    public virtual void Exit() { }
}

public class Idle : State
{
    public Idle(Acrobat player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.gray;
    }
}

public class Walk : State
{
    public Walk(Acrobat player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.blue;
    }

    public override void Update()
    {
        player.Vx = 3 * Keys.Axis;
    }
}

public class Run : State
{
    public Run(Acrobat player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.green;
        player.Dust = true;
    }

    public override void Update()
    {
        player.Vx = 7 * Keys.Axis;
    }

    public override void Exit()
    {
        player.Dust = false;
    }
}

public class Attack : State
{
    const float Seconds = 0.5f;
    float timer;

    public Attack(Acrobat player) : base(player) { }

    public override bool Busy => timer > 0;

    public override void Enter()
    {
        timer = Seconds;
        player.Color = Color.red;
        player.Pose = "strike";
    }

    public override void Update()
    {
        base.Update();
        timer -= Time.deltaTime;
    }

    public override void Exit()
    {
        player.Pose = "stand";
    }
}

public class Context
{
    readonly Dictionary<StateId, State> table;

    public StateId? Current { get; private set; }
    public StateId? Previous { get; private set; }

    public Context(Acrobat player)
    {
        table = new Dictionary<StateId, State>
        {
            [StateId.Idle] = new Idle(player),
            [StateId.Walk] = new Walk(player),
            [StateId.Run] = new Run(player),
            [StateId.Attack] = new Attack(player),
        };
    }

    State Active =>
        Current.HasValue ? table[Current.Value] : null;

    public bool Busy => Active != null && Active.Busy;

    public void Init(StateId first)
    {
        if (Current == null)
            ChangeState(first);
    }

    public void ChangeState(StateId wanted)
    {
        if (wanted == Current)
            return;
        Active?.Exit();
        Previous = Current;
        Current = wanted;
        table[wanted].Enter();
    }

    public void Update() => Active?.Update();

    public void Idle() => ChangeState(StateId.Idle);
    public void Walk() => ChangeState(StateId.Walk);
    public void Run() => ChangeState(StateId.Run);
    public void Attack() => ChangeState(StateId.Attack);
}

public class Controller : MonoBehaviour
{
    [SerializeField] Acrobat player;
    Context context;

    void Start()
    {
        context = new Context(player);
        context.Init(StateId.Idle);
    }

    void Update()
    {
        if (!context.Busy)
            Steer();
        context.Update();
    }

    void Steer()
    {
        if (Keys.ActionHeld)
            context.Attack();
        else if (Keys.Axis != 0 && Keys.DownHeld)
            context.Run();
        else if (Keys.Axis != 0)
            context.Walk();
        else
            context.Idle();
    }
}

// The parts of the robot. Set them in the Inspector.
[Serializable]
public class Acrobat
{
    [SerializeField] Rigidbody2D body;
    [SerializeField] SpriteRenderer sprite;
    [SerializeField] ParticleSystem dust;
    [SerializeField] Animator animator;

    public float Vx
    {
        get { return body.linearVelocityX; }
        set { body.linearVelocityX = value; }
    }

    public Color Color
    {
        set { sprite.color = value; }
    }

    public string Pose
    {
        set { animator.Play(value); }
    }

    public bool Dust
    {
        set
        {
            var emission = dust.emission;
            emission.enabled = value;
        }
    }
}

public static class Keys
{
    static Keyboard Board => Keyboard.current;

    public static int Axis =>
        (Board.rightArrowKey.isPressed ? 1 : 0)
        - (Board.leftArrowKey.isPressed ? 1 : 0);

    public static bool DownHeld =>
        Board.downArrowKey.isPressed;

    public static bool ActionHeld => Board.xKey.isPressed;
}
