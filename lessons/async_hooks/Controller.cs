// Hooks that are awaited, and changes that queue.

using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using UnityEngine;
using UnityEngine.InputSystem;

public abstract class State
{
    protected Fighter player;
    protected Observable<Type> wanted;
    CancellationToken disposed;

    public void Initialize(Manager manager)
    {
        player = manager.Player;
        wanted = manager.Wanted;
        disposed = manager.Disposed;
    }

    public abstract Task Enter();

    public abstract void Update();

    public virtual async Task Exit()
    {
        player.Pose = "recover";
        await Sleep(0.2f);
    }

    protected Awaitable Sleep(float seconds) =>
        Awaitable.WaitForSecondsAsync(seconds, disposed);
}

public class Boot : State
{
    public override async Task Enter()
    {
        player.Pose = "sleep";
        await Sleep(0.6f);
    }

    public override void Update()
    {
        wanted.Set(typeof(Wait));
    }
}

public class Wait : State
{
    public override Task Enter()
    {
        player.Color = Color.blue;
        player.Pose = "stand";
        return Task.CompletedTask;
    }

    public override void Update()
    {
        if (Keys.ActionPressed)
            wanted.Set(typeof(Attack));
    }
}

public class Attack : State
{
    static readonly Color Orange = new Color(1, 0.5f, 0);

    public override async Task Enter()
    {
        player.Color = Orange;
        player.Pose = "windup";
        await Sleep(0.6f);
        player.Pose = "strike";
        await Sleep(0.3f);
    }

    public override void Update()
    {
        wanted.Set(typeof(Wait));
    }
}

public class Damage : State
{
    public override async Task Enter()
    {
        player.Color = Color.red;
        player.Pose = "hurt";
        await Sleep(0.7f);
    }

    public override void Update()
    {
        wanted.Set(typeof(Wait));
    }
}

public class Observable<T>
{
    public event Action<T> Changed;

    public T Value { get; private set; }

    public void Set(T value)
    {
        if (Equals(value, Value))
            return;
        Value = value;
        Changed?.Invoke(value);
    }
}

public class Manager : IDisposable
{
    readonly Dictionary<Type, State> states =
        new Dictionary<Type, State>();
    readonly Queue<Type> queue = new Queue<Type>();
    readonly CancellationTokenSource life =
        new CancellationTokenSource();
    bool changing;

    public Fighter Player { get; }
    public Observable<Type> Wanted { get; }
    public State Current { get; private set; }
    public CancellationToken Disposed => life.Token;

    public Manager(Fighter player)
    {
        Player = player;
        Wanted = new Observable<Type>();
        Wanted.Changed += queue.Enqueue;
    }

    public void Register(State state)
    {
        states[state.GetType()] = state;
        state.Initialize(this);
    }

    public void Dispose()
    {
        life.Cancel();
        life.Dispose();
    }

    public void Update()
    {
        if (changing)
            return;
        if (queue.Count > 0)
            Change(queue.Dequeue());
        else
            Current?.Update();
    }

    // Nothing awaits it. As void, its errors are logged.
    async void Change(Type kind)
    {
        changing = true;
        try
        {
            if (Current != null)
                await Current.Exit();
            Current = states[kind];
            await Current.Enter();
            changing = false;
        }
        catch (OperationCanceledException)
        {
            // The robot was destroyed during a hook.
        }
    }
}

public class Controller : MonoBehaviour
{
    [SerializeField] Fighter player;
    Manager manager;

    void Awake()
    {
        manager = new Manager(player);
        manager.Register(new Boot());
        manager.Register(new Wait());
        manager.Register(new Attack());
        manager.Register(new Damage());
        manager.Wanted.Set(typeof(Boot));
    }

    void Start()
    {
        manager.Update();
    }

    void OnTriggerEnter2D(Collider2D bee)
    {
        manager.Wanted.Set(typeof(Damage));
    }

    void Update()
    {
        manager.Update();
    }

    void OnDestroy()
    {
        manager.Dispose();
    }
}

// The parts of the robot. Set them in the Inspector.
[Serializable]
public class Fighter
{
    [SerializeField] SpriteRenderer sprite;
    [SerializeField] Animator animator;

    public Color Color
    {
        set { sprite.color = value; }
    }

    public string Pose
    {
        set { animator.Play(value); }
    }
}

public static class Keys
{
    static Keyboard Board => Keyboard.current;

    public static bool ActionPressed =>
        Board.xKey.wasPressedThisFrame;
}
