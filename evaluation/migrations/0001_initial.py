import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('sampling', '0001_initial'),
        ('studies', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='DeletedStudy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('archive_sha256', models.CharField(max_length=64)),
                ('name', models.CharField(max_length=60)),
                ('seed', models.JSONField(null=True)),
                ('outcomes', models.JSONField(default=list)),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Arm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('protocol', models.CharField(blank=True, max_length=100)),
                ('model_names', models.JSONField(default=list)),
                ('skills', models.JSONField(default=list)),
                ('guardrails', models.JSONField(default=list)),
                ('policy_hash', models.CharField(blank=True, max_length=64)),
                ('document_hash', models.CharField(blank=True, max_length=64)),
                ('settings', models.JSONField(default=dict)),
                ('simulated', models.BooleanField(default=False)),
                ('drawn_with', models.BooleanField(default=False)),
                ('sha256', models.CharField(max_length=64)),
                ('added_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('added_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='arms', to='studies.study')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('candidate', models.CharField(max_length=60)),
                ('baseline', models.CharField(max_length=60)),
                ('preset', models.CharField(max_length=20)),
                ('metric', models.CharField(max_length=20)),
                ('thresholds', models.JSONField()),
                ('text', models.TextField()),
                ('plan_sha256', models.CharField(max_length=64)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('withdrawn_at', models.DateTimeField(null=True)),
                ('withdrawal_reason', models.TextField(blank=True)),
                ('signers', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comparisons', to='studies.study')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('repeat', models.PositiveIntegerField()),
                ('verdict', models.CharField(blank=True, max_length=100)),
                ('confidence', models.FloatField(null=True)),
                ('latency_ms', models.FloatField(null=True)),
                ('cost', models.FloatField(null=True)),
                ('tokens', models.PositiveBigIntegerField(null=True)),
                ('calls', models.PositiveIntegerField(null=True)),
                ('failure', models.TextField(blank=True)),
                ('arm', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='evaluation.arm')),
                ('case', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='sampling.case')),
            ],
        ),
        migrations.CreateModel(
            name='Signature',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sha256', models.CharField(max_length=64)),
                ('signed_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('comparison', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='signatures', to='evaluation.comparison')),
                ('signer', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddConstraint(
            model_name='arm',
            constraint=models.UniqueConstraint(models.F('study'), django.db.models.functions.text.Lower('name'), name='one_arm_per_name'),
        ),
        migrations.AddConstraint(
            model_name='comparison',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='one_comparison_per_number'),
        ),
        migrations.AddConstraint(
            model_name='prediction',
            constraint=models.UniqueConstraint(fields=('arm', 'case', 'repeat'), name='one_prediction_per_repeat'),
        ),
        migrations.AddConstraint(
            model_name='signature',
            constraint=models.UniqueConstraint(fields=('comparison', 'signer'), name='one_signature_per_signer'),
        ),
    ]
